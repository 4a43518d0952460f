"""Components against profiles and capabilities."""

from payload_lint.engine.runner import Result
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.report.html.findings import anchor
from payload_lint.report.html.markup import Content, Markup, tag

_LEGEND = (
    "How many of a component's objects are in each profile, and how many require each capability. A cell is solid if "
    "all are, and tinted if some are. A ! leads to a finding about an object that needs something which is missing in "
    "that profile, or without that capability."
)


def section(result: Result) -> Content:
    payload = result.target.payload
    profiles, capabilities = payload.release.profiles, payload.release.capabilities
    faults = _faults(result)
    rows = []
    for component, manifests in sorted(payload.in_component.items()):
        conditions = [manifest.inclusion.actual for manifest in manifests]
        counts = {profile: sum(profile in (c.profiles or ()) for c in conditions) for profile in profiles}
        counts |= {name: sum(name in c.capabilities for c in conditions) for name in capabilities}
        cells = (_cell(count, len(manifests), faults.get((component, column))) for column, count in counts.items())
        rows.append(tag("tr", tag("th", component, scope="row"), tag("td", len(manifests), class_="total"), cells))
    groups = [
        tag("td", colspan=2),
        tag("th", "Profiles", colspan=len(profiles), scope="colgroup"),
        tag("th", "Capabilities", colspan=len(capabilities), scope="colgroup") if capabilities else None,
    ]
    columns = (tag("th", tag("span", name), scope="col") for name in ("objects", *profiles, *capabilities))
    head = tag("thead", tag("tr", groups), tag("tr", tag("th", "Component", scope="col"), columns))
    table = tag("table", head, tag("tbody", rows))
    return [
        tag("p", _LEGEND, class_="quiet"),
        tag("div", table, class_="scroll", tabindex=0, role="region", aria_label="Matrix"),
    ]


def _faults(result: Result) -> dict[tuple[str, str], tuple[int, str]]:
    """By component and column, the number and level of the worst finding whose witness lacks a related manifest."""
    faults: dict[tuple[str, str], tuple[int, str]] = {}
    for number, diagnostic in sorted(enumerate(result.findings), key=lambda item: item[1].severity != "error"):
        witness = diagnostic.finding.witness
        sources = (related.at.source for related in diagnostic.finding.related if isinstance(related.at, Field))
        for condition in (source.condition for source in sources if isinstance(source, Manifest)):
            if witness:
                in_profile = condition.profile_part.holds(witness)
                for column in condition.capabilities - witness.capabilities if in_profile else [witness.profile]:
                    faults.setdefault((diagnostic.location.file.component, column), (number, diagnostic.severity))
    return faults


def _cell(count: int, total: int, fault: tuple[int, str] | None) -> Markup:
    link = fault and tag(
        "a", "!", href=f"#{anchor(fault[0])}", class_=f"badge solid {fault[1]}", aria_label=f"see the {fault[1]}"
    )
    return tag("td", count or None, link, class_="all" if count == total else "some" if count else None)

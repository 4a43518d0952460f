"""Components against profiles and capabilities."""

import math

from payload_lint.config.cluster import ClusterFlags, from_flags
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.runner import Result
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.report.html.findings import anchor_of
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.util.grouping import grouped

_LEGEND = (
    "How many of a component's manifests a cluster gets with the default feature set and every capability, as the plan "
    "command counts them; how many more only other feature sets get; and how many a standalone cluster loses without "
    "each capability. The darker a cell, the greater that share. A ! leads to a finding about an object that needs "
    "something which is missing on those clusters."
)
_SHADES = 4


def section(result: Result, anchors: dict[int, str]) -> Content:
    payload, faults = result.target.payload, _faults(result)
    release, solver = payload.release, payload.solver.everywhere
    clusters = {profile: from_flags(ClusterFlags(profile), solver) for profile in release.profiles}
    sorts = {profile: "hosted" if release.is_hosted(profile) else "standalone" for profile in clusters}
    components = sorted(grouped(payload.manifests, lambda manifest: manifest.file.component).items())
    usual = clusters[release.profiles[0]]
    named = {
        name for m in payload.manifests if m.inclusion.actual.holds(usual) for name in m.inclusion.actual.capabilities
    }
    capabilities = [name for name in release.capabilities if name in named or any(name == key[1] for key in faults)]

    def cell(component: str, column: str, label: str, text: object, share: float) -> Markup:
        fault = faults.get((component, column))
        link = fault and tag(
            "a",
            "!",
            href=anchor_of(fault, anchors),
            class_=f"badge solid {fault.severity}",
            aria_label=f"see the {fault.severity}",
        )
        # The darkest shade is kept for all, and the lightest starts above none.
        shade = _SHADES + 1 if share == 1 else math.ceil(share * _SHADES)
        return tag("td", str(text or ""), link, class_=f"shade-{shade}" if shade else None, data_label=label)

    rows = []
    for component, manifests in components:
        conditions = [manifest.inclusion.actual for manifest in manifests]
        got = {profile: [c for c in conditions if c.holds(cluster)] for profile, cluster in clusters.items()}
        others = sum(not any(map(c.holds, clusters.values())) and bool(solver.find_cluster([c])) for c in conditions)
        cells = [cell(component, profile, sorts[profile], len(own), 0) for profile, own in got.items()]
        cells.append(cell(component, "", "other feature sets only", others, 0))
        own = got[usual.profile]
        for name in capabilities:
            lost = sum(name in condition.capabilities for condition in own)
            cells.append(
                cell(component, name, f"lost without {name}", lost and f"{lost}/{len(own)}", lost / (len(own) or 1))
            )
        rows.append(tag("tr", tag("th", component, scope="row"), cells))
    columns = [*((sorts[profile], profile) for profile in clusters), ("other feature sets", None)]
    columns += [(f"without {name}", None) for name in capabilities]
    head = tag(
        "tr",
        tag("th", "Component", scope="col"),
        (tag("th", tag("span", name), scope="col", title=title) for name, title in columns),
    )
    table = tag("table", tag("thead", head), tag("tbody", rows))
    profiles = "; ".join(f"{sort} clusters have the profile {profile}" for profile, sort in sorts.items())
    return [
        tag("p", _LEGEND, f" {profiles[0].upper()}{profiles[1:]}.", class_="quiet"),
        tag("div", table, class_="scroll", tabindex=0, role="region", aria_label="Matrix"),
    ]


def _faults(result: Result) -> dict[tuple[str, str], Diagnostic]:
    """By component and column, the worst finding whose witness lacks a related manifest."""
    faults: dict[tuple[str, str], Diagnostic] = {}
    for diagnostic in sorted(result.findings, key=lambda diagnostic: diagnostic.severity != "error"):
        witness = diagnostic.finding.witness
        sources = (related.at.source for related in diagnostic.finding.related if isinstance(related.at, Field))
        for condition in (source.condition for source in sources if isinstance(source, Manifest)):
            if witness:
                in_profile = condition.profile_part.holds(witness)
                for column in condition.capabilities - witness.capabilities if in_profile else [witness.profile]:
                    faults.setdefault((diagnostic.location.file.component, column), diagnostic)
    return faults

"""The findings, by component, with their filters."""

from collections import Counter

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.locations import Place, Placed
from payload_lint.engine.runner import Result
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.report.common import location, notes
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.report.text import pieces
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted

Numbered = tuple[int, Placed]


def blocks(placed: Placed, result: Result) -> bool:
    """Whether a finding stops the CVO on some cluster. One on a manifest that no cluster gets does not."""
    at = placed.finding.at
    unapplied = (
        isinstance(at, Field)
        and isinstance(at.source, Manifest)
        and not result.subject.payload.space.witness([at.source.inclusion.actual])
    )
    return placed.severity == "error" and placed.rule.blocks and (not unapplied or placed.rule.family == "syntax")


def anchor(number: int) -> str:
    return f"finding-{number + 1}"


def section(result: Result) -> Content:
    if not result.findings:
        return tag("p", "No findings.")

    def urgency(item: Numbered) -> tuple[bool, int]:
        return not blocks(item[1], result), SEVERITIES.index(item[1].severity)

    components = grouped(sorted(enumerate(result.findings), key=urgency), lambda item: _component(item[1]))
    return [
        _filters(result, sorted(components)),
        (_group(name, members, result) for name, members in components.items()),
    ]


def _component(placed: Placed) -> str:
    return placed.place.file.component or "other files"


def _filters(result: Result, components: list[str]) -> Markup:
    def choice(label: str, name: str, values: list[str]) -> Markup:
        options = [tag("option", "all", value=""), *(tag("option", value, value=value) for value in values)]
        return tag("label", f"{label} ", tag("select", options, id=name))

    boxes = (
        tag("label", tag("input", type="checkbox", name="level", value=s, checked=True), f" {s}s") for s in SEVERITIES
    )
    return tag(
        "form",
        tag("label", "Search ", tag("input", type="search", id="search", placeholder="object, file or text")),
        choice("Component", "component", components),
        choice("Rule", "rule", sorted({placed.rule.name for placed in result.findings})),
        tag("span", boxes, role="group", aria_label="Levels"),
        tag("button", "Expand all", type="button", id="expand"),
        tag("output", id="shown", aria_live="polite"),
        id="filters",
        hidden=True,  # until the script that works them has run
    )


def _group(name: str, members: list[Numbered], result: Result) -> Markup:
    counts = Counter(placed.severity for _, placed in members)
    tally = (
        tag("span", counted(counts[level], level), class_=f"count {level}") for level in SEVERITIES if counts[level]
    )
    cards = (_card(number, placed, result) for number, placed in members)
    return tag("div", tag("h3", name, " ", tally), cards, class_="component", data_component=name)


def _card(number: int, placed: Placed, result: Result) -> Markup:
    blocking = blocks(placed, result)
    heading = tag(
        "summary",
        tag(
            "span",
            "blocks" if blocking else placed.severity,
            class_="badge solid error" if blocking else f"badge {placed.severity}",
        ),
        tag("span", placed.finding.message, class_="message"),
        tag("code", placed.rule.name, title=placed.rule.summary),
    )
    rows = [(tag("dt", term), tag("dd", text)) for term, text in notes(placed, result) if term != "component"]
    return tag(
        "details",
        heading,
        tag("div", [_source(place) for place in (placed.place, *placed.related)], tag("dl", rows)),
        id=anchor(number),
        class_=f"finding {placed.severity}",
        data_level=placed.severity,
        data_rule=placed.rule.name,
        open=blocking,
    )


def _source(place: Place) -> Markup:
    caption = tag("figcaption", tag("code", location(place)), place.label and tag("span", place.label))
    if not place.region or not place.region.source.strip():
        return tag("figure", caption)
    before, marked, after = pieces(place.region)
    return tag(
        "figure", caption, tag("pre", tag("span", place.region.line, class_="line"), before, tag("mark", marked), after)
    )

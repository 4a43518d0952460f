"""The findings, by component, with their filters."""

from collections import Counter

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.runner import Result
from payload_lint.report.common import location_words, notes
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.report.text import pieces
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted

Numbered = tuple[int, Diagnostic]


def anchor(number: int) -> str:
    return f"finding-{number + 1}"


def section(result: Result) -> Content:
    if not result.findings:
        return tag("p", "No findings.")

    def urgency(item: Numbered) -> tuple[bool, int]:
        return not item[1].blocking, SEVERITIES.index(item[1].severity)

    components = grouped(sorted(enumerate(result.findings), key=urgency), lambda item: _component(item[1]))
    return [
        _filters(result, sorted(components)),
        (_group(name, members, result) for name, members in components.items()),
    ]


def _component(diagnostic: Diagnostic) -> str:
    return diagnostic.location.file.component or "other files"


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
        choice("Rule", "rule", sorted({diagnostic.rule.name for diagnostic in result.findings})),
        tag("span", boxes, role="group", aria_label="Levels"),
        tag("button", "Expand all", type="button", id="expand"),
        tag("output", id="shown", aria_live="polite"),
        id="filters",
        hidden=True,  # until the script that works them has run
    )


def _group(name: str, members: list[Numbered], result: Result) -> Markup:
    counts = Counter(diagnostic.severity for _, diagnostic in members)
    tally = (
        tag("span", counted(counts[level], level), class_=f"count {level}") for level in SEVERITIES if counts[level]
    )
    cards = (_card(number, diagnostic, result) for number, diagnostic in members)
    return tag("div", tag("h3", name, " ", tally), cards, class_="component", data_component=name)


def _card(number: int, diagnostic: Diagnostic, result: Result) -> Markup:
    blocking = diagnostic.blocking
    heading = tag(
        "summary",
        tag(
            "span",
            "blocks" if blocking else diagnostic.severity,
            class_="badge solid error" if blocking else f"badge {diagnostic.severity}",
        ),
        tag("span", diagnostic.finding.message, class_="message"),
        tag("code", diagnostic.rule.name, title=diagnostic.rule.summary),
    )
    rows = [(tag("dt", term), tag("dd", text)) for term, text in notes(diagnostic, result) if term != "component"]
    return tag(
        "details",
        heading,
        tag("div", [_source(place) for place in (diagnostic.location, *diagnostic.related)], tag("dl", rows)),
        id=anchor(number),
        class_=f"finding {diagnostic.severity}",
        data_level=diagnostic.severity,
        data_rule=diagnostic.rule.name,
        open=blocking,
    )


def _source(place: Location) -> Markup:
    caption = tag("figcaption", tag("code", location_words(place)), place.label and tag("span", place.label))
    if not place.region or not place.region.source.strip():
        return tag("figure", caption)
    before, marked, after = pieces(place.region)
    return tag(
        "figure", caption, tag("pre", tag("span", place.region.line, class_="line"), before, tag("mark", marked), after)
    )

"""The findings, by component, with their filters."""

from collections import Counter
from collections.abc import Iterator

from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.result import Result
from payload_lint.engine.triage.secret_lines import secret_lines
from payload_lint.model.finding import SEVERITIES
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.positions import Region
from payload_lint.report.common import notes
from payload_lint.report.digests import digests
from payload_lint.report.html.markup import Content, Markup, tag, with_code
from payload_lint.report.html.paths import place_words, without_machine_paths
from payload_lint.report.text import pieces
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted

# By the id() of a finding: its id in the page, and then the ids of the findings that are merged into it.
Anchors = dict[int, list[str]]
_MOST_LINES_BELOW = 6
_GONE = tag("p", "The finding in this link is not in this report.", id="gone", role="alert", tabindex=-1, hidden=True)


def anchors_of(result: Result) -> Anchors:
    names = zip(result.findings, digests(result), strict=True)
    return {id(diagnostic): [f"finding-{digest[:12]}" for digest in own] for diagnostic, own in names}


def anchor_of(diagnostic: Diagnostic, anchors: Anchors) -> str | None:
    """The link to a finding, if it is shown."""
    return f"#{anchors[id(diagnostic)][0]}" if id(diagnostic) in anchors else None


def component_of(diagnostic: Diagnostic) -> str:
    return diagnostic.location.file.component or "other files"


def section(result: Result, anchors: Anchors) -> Content:
    if not result.findings:
        return [_GONE, tag("p", "No findings are shown." if result.hidden else "No findings.")]
    components = grouped(result.findings, component_of)
    groups = (_group(name, members, result, anchors) for name, members in components.items())
    return [
        _filters(result, sorted(components)),
        _GONE,
        tag("div", groups, tag("p", "No finding matches.", id="none", hidden=True), id="results"),
    ]


def _filters(result: Result, components: list[str]) -> Markup:
    def choice(label: str, name: str, values: list[str]) -> Markup:
        options = [tag("option", "all", value=""), *(tag("option", value, value=value) for value in values)]
        return tag("label", f"{label} ", tag("select", options, id=name))

    origins = sorted({diagnostic.location.file.origin.name for diagnostic in result.findings})
    boxes = (
        tag("label", tag("input", type="checkbox", name="level", value=s, checked=True), f" {s}s") for s in SEVERITIES
    )
    return tag(
        "form",
        tag("label", "Search ", tag("input", type="search", id="search", placeholder="object, file or text")),
        choice("Component", "component", components),
        None if origins == ["payload"] else choice("Origin", "origin", list(origins)),
        choice("Rule", "rule", sorted({diagnostic.rule.name for diagnostic in result.findings})),
        tag("span", boxes, role="group", aria_label="Levels"),
        tag("button", "Expand all", type="button", id="expand"),
        tag("output", id="shown", aria_live="polite"),
        id="filters",
        hidden=True,  # until the script that works them has run
    )


def _group(name: str, members: list[Diagnostic], result: Result, anchors: Anchors) -> Markup:
    counts = Counter(diagnostic.severity for diagnostic in members)
    tally = (
        tag("span", counted(counts[level], level), class_=f"count {level}", data_level=level)
        for level in SEVERITIES
        if counts[level]
    )
    cards = (_card(anchors[id(diagnostic)], diagnostic, result) for diagnostic in members)
    return tag("div", tag("h3", name, " ", tally), cards, class_="component", data_component=name)


def _card(ids: list[str], diagnostic: Diagnostic, result: Result) -> Markup:
    anchor, *merged_ids = ids
    blocking, origin = diagnostic.blocking, diagnostic.location.file.origin
    heading = tag(
        "summary",
        tag(
            "span",
            "blocks" if blocking else diagnostic.severity,
            class_="badge solid error" if blocking else f"badge {diagnostic.severity}",
        ),
        tag("span", with_code(diagnostic.finding.message), class_="message"),
        None if origin.is_for_cvo else tag("span", origin.name, class_="badge origin"),
        tag("code", diagnostic.rule.name, title=diagnostic.rule.summary.replace("`", "")),
    )
    rows = [_fact(term, text, result) for term, text in notes(diagnostic, result, with_component=False)]
    links = tag(
        "nav",
        tag("a", "About this rule", href=f"#rule-{diagnostic.rule.name}"),
        tag("a", "Link to this finding", href=f"#{anchor}"),
    )
    return tag(
        "details",
        heading,
        tag(
            "div",
            [_source(place, diagnostic, result) for place in (diagnostic.location, *diagnostic.related)],
            tag("dl", rows),
            links,
        ),
        id=anchor,
        data_words=f"{component_of(diagnostic)} {diagnostic.severity}s{' blocking' * blocking}",
        class_=f"finding {diagnostic.severity}",
        data_level=diagnostic.severity,
        data_rule=diagnostic.rule.name,
        data_origin=origin.name,
        data_also=" ".join(merged_ids) or None,
        open=blocking,
    )


def _fact(term: str, text: str, result: Result) -> Content:
    if term in ("on update from", "generated from"):
        text = without_machine_paths(text, result)
    return tag("dt", term), tag("dd", with_code(text))


def _source(place: Location, diagnostic: Diagnostic, result: Result) -> Markup:
    label = place.label and tag("span", with_code(place.label))
    caption = tag("figcaption", tag("code", place_words(place, result)), label)
    if not place.region or not place.region.source.strip():
        return tag("figure", caption, tag("p", _why_no_source(place, diagnostic), class_="quiet no-source"))
    before, marked, after = pieces(place.region)
    lines: list[Content] = [tag("span", place.region.line, class_="line"), before, tag("mark", marked), after]
    for below in _lines_below(place.file, place.region):
        lines += [Markup("\n"), tag("span", below.line, class_="line"), pieces(below)]
    return tag("figure", caption, tag("pre", lines))


def _why_no_source(place: Location, diagnostic: Diagnostic) -> str:
    if place.region is None:
        return "No line is shown, as the release index does not keep the text of files."
    if place is diagnostic.location and diagnostic.is_about_another_component:
        return "No line is shown, as the object belongs to another component."
    if place.region.line in secret_lines(place.file):
        return "The line is not shown, as it may hold a value of a Secret."
    return "No line is shown, as this is about the file as a whole, or about an empty line."


def _lines_below(file: SourceFile, region: Region) -> Iterator[Region]:
    """The first lines of the block that a line opens, since a bare key such as `metadata:` tells the reader nothing."""
    if not region.source.rstrip().endswith((":", "{", "[")):
        return
    layout, depth = file.layout(), _indent(region.source)
    for number in range(region.line + 1, region.line + 1 + _MOST_LINES_BELOW):
        below = layout.line(number)
        is_item = below.source[depth:].startswith("- ")
        if below.line != number or number in secret_lines(file) or (_indent(below.source) <= depth and not is_item):
            return
        yield below


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

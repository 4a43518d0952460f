"""The findings, by component, with their filters."""

import os
from collections import Counter
from collections.abc import Iterator

from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.result import Result
from payload_lint.engine.triage.secret_lines import secret_lines
from payload_lint.model.finding import SEVERITIES
from payload_lint.model.payload import earlier_payloads
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.positions import Region
from payload_lint.report.common import digests, location_words, notes, repo_path
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.report.text import pieces
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted

_MOST_LINES_BELOW = 6
_GONE = tag("p", "The finding in this link is not in this report.", id="gone", role="alert", tabindex=-1, hidden=True)


def anchors_of(result: Result) -> dict[int, str]:
    """Each finding's id in the page, by the finding's own. It stays the same when other findings come and go."""
    return {id(d): f"finding-{digest[:12]}" for d, digest in zip(result.findings, digests(result), strict=True)}


def anchor_of(diagnostic: Diagnostic, anchors: dict[int, str]) -> str | None:
    """The link to a finding, if it is shown."""
    return f"#{anchors[id(diagnostic)]}" if id(diagnostic) in anchors else None


def component_of(diagnostic: Diagnostic) -> str:
    return diagnostic.location.file.component or "other files"


def section(result: Result, anchors: dict[int, str]) -> Content:
    if not result.findings:
        return [_GONE, tag("p", "No findings are shown." if result.hidden else "No findings.")]
    urgent_first = sorted(result.findings, key=lambda d: (not d.blocking, SEVERITIES.index(d.severity)))
    components = grouped(urgent_first, component_of)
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


def _group(name: str, members: list[Diagnostic], result: Result, anchors: dict[int, str]) -> Markup:
    counts = Counter(diagnostic.severity for diagnostic in members)
    tally = (
        tag("span", counted(counts[level], level), class_=f"count {level}", data_level=level)
        for level in SEVERITIES
        if counts[level]
    )
    cards = (_card(anchors[id(diagnostic)], diagnostic, result) for diagnostic in members)
    return tag("div", tag("h3", name, " ", tally), cards, class_="component", data_component=name)


def _card(anchor: str, diagnostic: Diagnostic, result: Result) -> Markup:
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
    rows = [(tag("dt", term), tag("dd", text)) for term, text in notes(diagnostic, result, with_component=False)]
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
            [_source(place, result) for place in (diagnostic.location, *diagnostic.related)],
            tag("dl", rows),
            links,
        ),
        id=anchor,
        data_words=f"{component_of(diagnostic)} {diagnostic.severity}s{' blocking' * blocking}",
        class_=f"finding {diagnostic.severity}",
        data_level=diagnostic.severity,
        data_rule=diagnostic.rule.name,
        open=blocking,
    )


def _where(place: Location, result: Result) -> str:
    """A path from the input, so that the page means the same wherever it was made."""
    file, target = place.file, result.target
    if place.region is None or file.ref:
        return location_words(place._replace(file=file.replace(path=repo_path(file.path))))
    path = os.path.relpath(file.path, target.inputs.root)
    if any(file in earlier.files for payload in target.payloads for earlier in earlier_payloads(payload)):
        path = f"{os.path.basename(file.path)} (previous)"
    elif path.startswith(os.pardir):
        path = repo_path(file.path) if file.origin.is_source else os.path.basename(file.path)
    return f"{path}:{place.region.line}:{place.region.column}"


def _source(place: Location, result: Result) -> Markup:
    caption = tag("figcaption", tag("code", _where(place, result)), place.label and tag("span", place.label))
    if not place.region or not place.region.source.strip():
        return tag("figure", caption)
    before, marked, after = pieces(place.region)
    lines: list[Content] = [tag("span", place.region.line, class_="line"), before, tag("mark", marked), after]
    for below in _lines_below(place.file, place.region):
        lines += [Markup("\n"), tag("span", below.line, class_="line"), pieces(below)]
    return tag("figure", caption, tag("pre", lines))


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

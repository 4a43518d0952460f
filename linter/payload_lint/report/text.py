"""The report for people."""

from functools import partial
from unicodedata import combining, east_asian_width

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.model.finding import SEVERITIES
from payload_lint.read.yaml.positions import Region
from payload_lint.report.closing import summary
from payload_lint.report.common import (
    condition_words,
    fix_words,
    location_words,
    notes,
    printable,
)
from payload_lint.util.grouping import grouped

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "frame": "1;34", "strong": "1"}
_MOST_COLUMNS = 140
_MOST_RELATED = 12


def render(result: Result) -> str:
    notices = "".join(f"Notice: {printable(notice)}\n" for notice in result.target.notices)
    return body(result) + notices + closing(result)


def closing(result: Result) -> str:
    return "".join(f"{printable(line)}\n" for line in summary(result))


def body(result: Result, colour: bool = False, by_component: bool = False) -> str:
    complaints = result.target.cluster.complaints if result.target.cluster else []
    lead = "".join(f"The cluster reports {printable(condition_words(one))}\n\n" for one in complaints)
    if not result.findings:
        return lead
    if not by_component:
        return lead + _findings(result.findings, result, colour) + "\n"
    components = grouped(result.findings, lambda diagnostic: diagnostic.location.file.component)
    groups = sorted(components.items(), key=_worst_first)
    blocks = [f"== {printable(name)} ==\n\n{_findings(diagnostics, result, colour)}" for name, diagnostics in groups]
    return lead + "".join(f"{block}\n" for block in [*blocks, _table(groups)])


def _findings(findings: list[Diagnostic], result: Result, colour: bool) -> str:
    """Notes come last, on one line each."""
    blocks = [_finding(diagnostic, result, colour) for diagnostic in findings if diagnostic.severity != "note"]
    lines = [_note(diagnostic, result, colour) for diagnostic in findings if diagnostic.severity == "note"]
    if lines:
        blocks.append("".join(lines))
    return "\n".join(blocks)


def _note(diagnostic: Diagnostic, result: Result, colour: bool) -> str:
    text = f"{location_words(diagnostic.location)}: {diagnostic.finding.message}"
    fix = " ".join(fix_words(diagnostic, result))
    if fix:
        text += f"; {fix}"
    return f"{_paint(colour, f'note[{diagnostic.rule.name}]', 'note')}: {printable(text)}\n"


def _counts(findings: list[Diagnostic]) -> list[int]:
    return [sum(d.blocking for d in findings), *(sum(d.severity == level for d in findings) for level in SEVERITIES)]


def _worst_first(group: tuple[str, list[Diagnostic]]) -> tuple[list[int], str]:
    return [-count for count in _counts(group[1])], group[0]


def _table(groups: list[tuple[str, list[Diagnostic]]]) -> str:
    rows = [["Component", "Blocking", "Errors", "Warnings", "Notes"]]
    rows += [[printable(name), *(str(count or "-") for count in _counts(diagnostics))] for name, diagnostics in groups]
    width = max(len(row[0]) for row in rows)
    return "".join(name.ljust(width) + "".join(cell.rjust(10) for cell in cells) + "\n" for name, *cells in rows)


def _paint(colour: bool, text: str, style: str) -> str:
    return f"\x1b[{_COLOURS[style]}m{printable(text)}\x1b[0m" if colour else printable(text)


def _finding(diagnostic: Diagnostic, result: Result, colour: bool) -> str:
    paint = partial(_paint, colour)
    place = diagnostic.location
    gutter = " " * len(str(place.region.line if place.region else "")) + " "
    lines = [
        paint(f"{diagnostic.severity}[{diagnostic.rule.name}]", diagnostic.severity)
        + paint(f": {diagnostic.finding.message}", "strong"),
        f"{gutter}{paint('-->', 'frame')} {printable(location_words(place))}",
    ]
    if place.region and place.region.source.strip():
        source, before, width = excerpt(place.region)
        marks = paint(f"{'^' * width} {place.label}".rstrip(), diagnostic.severity)
        lines += [
            f"{gutter} {paint('|', 'frame')}",
            f" {paint(f'{place.region.line} |', 'frame')} {source}",
            f"{gutter} {paint('|', 'frame')} {' ' * before}{marks}",
        ]
    lines += [f"{gutter}{paint(':::', 'frame')} {printable(line)}" for line in _related(diagnostic)]
    lines += [
        f"{gutter} {paint('=', 'frame')} {paint(f'{h}:', 'strong')} {printable(text)}"
        for h, text in notes(diagnostic, result)
    ]
    return "\n".join(lines) + "\n"


def _related(diagnostic: Diagnostic) -> list[str]:
    lines = [f"{location_words(place)}  {place.label}" for place in diagnostic.related]
    if diagnostic.stands_for and len(lines) > _MOST_RELATED + 1:
        lines[_MOST_RELATED:] = [f"and {len(lines) - _MOST_RELATED} more; --format json lists them all"]
    return lines


def pieces(region: Region) -> tuple[str, str, str]:
    """A source line before, within and after a region, made printable and cut to a width that can be read."""
    source = region.source.rstrip()
    start = region.column - 1
    first = 0
    if len(source) > _MOST_COLUMNS and start > 60:
        first = start - 40
    last = first + _MOST_COLUMNS
    end = min(region.end_column - 1, last)
    before, after = source[first:start], source[end:last]
    if first:
        before = "..." + before
    if len(source) > last:
        after += "..."
    return _shown(before), _shown(source[start:end]), _shown(after)


def excerpt(region: Region) -> tuple[str, int, int]:
    """The line to show, and the columns before and within the region."""
    before, marked, after = pieces(region)
    return before + marked + after, _width(before), max(1, _width(marked))


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    """A combining character takes no column, and a wide one takes two."""
    spacing = [char for char in text if not combining(char)]
    return len(spacing) + sum(east_asian_width(char) in "WF" for char in spacing)

"""The report for people."""

from functools import partial
from unicodedata import combining, east_asian_width

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.runner import Result
from payload_lint.read.yaml.positions import Region
from payload_lint.report.common import location_words, notes, printable, summary
from payload_lint.util.grouping import grouped

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "frame": "1;34", "strong": "1"}
_MOST_COLUMNS = 140


def render(result: Result) -> str:
    notices = "".join(f"Notice: {printable(notice)}\n" for notice in result.target.notices)
    return body(result) + notices + closing(result)


def closing(result: Result) -> str:
    return "".join(f"{printable(line)}\n" for line in summary(result))


def body(result: Result, colour: bool = False, by_component: bool = False) -> str:
    if by_component:
        groups = sorted(
            grouped(result.findings, lambda diagnostic: diagnostic.location.file.component).items(), key=_worst_first
        )
        blocks = [f"== {printable(name)} ==\n\n{_findings(found, result, colour)}" for name, found in groups]
        blocks += [_table(groups)] if groups else []
    else:
        blocks = [_findings(result.findings, result, colour)] if result.findings else []
    return "".join(f"{block}\n" for block in blocks)


def _findings(findings: list[Diagnostic], result: Result, colour: bool) -> str:
    """Notes come last, on one line each."""
    blocks = [_finding(diagnostic, result, colour) for diagnostic in findings if diagnostic.severity != "note"]
    lines = "".join(_note(diagnostic, result, colour) for diagnostic in findings if diagnostic.severity == "note")
    return "\n".join([*blocks, *[lines] * bool(lines)])


def _note(diagnostic: Diagnostic, result: Result, colour: bool) -> str:
    remedy = dict(notes(diagnostic, result)).get("fix", "").replace("   ", " ")
    text = f"{location_words(diagnostic.location)}: {diagnostic.finding.message}" + (f"; {remedy}" if remedy else "")
    return f"{_paint(colour, f'note[{diagnostic.rule.name}]', 'note')}: {printable(text)}\n"


def _counts(findings: list[Diagnostic]) -> list[int]:
    return [sum(d.blocking for d in findings), *(sum(d.severity == level for d in findings) for level in SEVERITIES)]


def _worst_first(group: tuple[str, list[Diagnostic]]) -> tuple[list[int], str]:
    return [-count for count in _counts(group[1])], group[0]


def _table(groups: list[tuple[str, list[Diagnostic]]]) -> str:
    rows = [["Component", "Blocking", "Errors", "Warnings", "Notes"]]
    rows += [[printable(name), *(str(count or "-") for count in _counts(found))] for name, found in groups]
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
    lines += [
        f"{gutter}{paint(':::', 'frame')} {printable(f'{location_words(p)}  {p.label}')}" for p in diagnostic.related
    ]
    lines += [
        f"{gutter} {paint('=', 'frame')} {paint(f'{h}:', 'strong')} {printable(text)}"
        for h, text in notes(diagnostic, result)
    ]
    return "\n".join(lines) + "\n"


def pieces(region: Region) -> tuple[str, str, str]:
    """A source line before, within and after a region, made printable and cut to a width that can be read."""
    source, start, end = region.source.rstrip(), region.column - 1, region.end_column - 1
    first = start - 40 if len(source) > _MOST_COLUMNS and start > 60 else 0
    last = first + _MOST_COLUMNS
    before = ("..." if first else "") + source[first:start]
    after = source[min(end, last) : last] + ("..." if len(source) > last else "")
    return _shown(before), _shown(source[start : min(end, last)]), _shown(after)


def excerpt(region: Region) -> tuple[str, int, int]:
    """The line to show, and the columns before and within the region."""
    before, marked, after = pieces(region)
    return before + marked + after, _width(before), max(1, _width(marked))


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)

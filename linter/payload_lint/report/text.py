"""The report for people."""

from unicodedata import combining, east_asian_width

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.runner import Result
from payload_lint.read.yaml.positions import Region
from payload_lint.report.common import location_words, notes, printable, summary

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "frame": "1;34", "strong": "1"}
_MOST_COLUMNS = 140


def render(result: Result, colour: bool = False) -> str:
    blocks = [_finding(diagnostic, result, colour) for diagnostic in result.findings]
    return "\n".join([*blocks, printable(summary(result)) + "\n"])


def _finding(diagnostic: Diagnostic, result: Result, colour: bool) -> str:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{printable(text)}\x1b[0m" if colour else printable(text)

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

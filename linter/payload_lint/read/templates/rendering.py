"""Renders one variant of a template, and leads from each place in the output back to the template."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from payload_lint.read.templates.pieces import Piece, Value, Way
from payload_lint.read.templates.resolver import PLACEHOLDER
from payload_lint.read.templates.syntax import ACTION, Constant, Text
from payload_lint.read.templates.terms import Assignment, Unknown, chosen, name_of, value_of
from payload_lint.read.templates.unknowns import stand_in

_LONGEST_LINE = 200  # so much of a line is looked at on each side of a value


class Splice(NamedTuple):
    """An unknown that may be any number of lines. It is left out of the output, where it would be at `offset`.

    `column` is how far its lines are indented, or None if they bring their own indentation.
    """

    offset: int
    column: int | None


class Rendering:
    """`output` is the rendered text, and `taken` the ways that it went through."""

    def __init__(self, source: str, pieces: list[Piece], assignment: Assignment) -> None:
        self.source = source
        self.taken: set[Way] = set()
        self.splices: list[Splice] = []
        self._parts: list[str] = []
        self._starts = [0]  # of each part in the output, and then the output's end
        self._origins: list[Text | Value] = []
        self._inside: tuple[Way, ...] = ()  # the ways around the piece that is being added
        self._ways: list[tuple[Way, ...]] = []  # around each part
        self._blanks: int | None = 0  # how many the output's last line consists of; None if it has anything else
        self._add(pieces, assignment)
        self.output = "".join(self._parts)

    def _add(self, pieces: list[Piece], assignment: Assignment) -> None:
        for piece in pieces:
            if isinstance(piece, Text):
                self._write(self.source[piece.start : piece.end], piece)
            elif isinstance(piece, Value):
                self._add_value(piece, assignment)
            else:
                branch = next(branch for branch in piece.branches if value_of(branch.condition, assignment))
                self.taken.add(branch.way)
                self._inside = (*self._inside, branch.way)
                self._add(branch.body, assignment)
                self._inside = self._inside[:-1]

    def _add_value(self, piece: Value, assignment: Assignment) -> None:
        term = chosen(piece.term, assignment)
        if isinstance(term, Constant):
            self._write(term.value if isinstance(term.value, str) else name_of(term), piece)
            return
        unknown = term if isinstance(term, Unknown) else Unknown(name_of(term))
        if unknown.starts_line:
            self.splices.append(Splice(self._starts[-1], unknown.indent))
        elif self._is_alone(piece):
            self.splices.append(Splice(self._starts[-1], unknown.indent or self._blanks or None))
        else:
            self._write(" " * unknown.indent + stand_in(unknown.name), piece)

    def _write(self, part: str, origin: Text | Value) -> None:
        if not part:
            return
        self._parts.append(part)
        self._origins.append(origin)
        self._ways.append(self._inside)
        self._starts.append(self._starts[-1] + len(part))
        _, line_end, last_line = part.rpartition("\n")
        if line_end:
            self._blanks = 0
        if last_line.strip(" "):
            self._blanks = None
        elif self._blanks is not None:
            self._blanks += len(last_line)

    def _is_alone(self, value: Value) -> bool:
        """A value that has a line of a named template to itself may still be called for in the middle of a line."""
        if self._blanks is None and self._parts[-1].endswith(" "):
            return False
        before = self.source[max(0, value.start - _LONGEST_LINE) : value.start].rpartition("\n")[2]
        after = self.source[value.end : value.end + _LONGEST_LINE].partition("\n")[0]
        rest = PLACEHOLDER.sub("", ACTION.sub("", before + after))
        return not rest.partition(" #")[0].strip(" \t\r\ufeff")

    def start_in_source(self, offset: int) -> int:
        """Where the character at an offset of the output comes from."""
        if offset >= len(self.output):
            return len(self.source)
        number = bisect_right(self._starts, offset) - 1
        origin = self._origins[number]
        if isinstance(origin, Value):
            return origin.start
        return origin.start + offset - self._starts[number]

    def end_in_source(self, offset: int) -> int:
        """Where a stretch of the output that ends at an offset ends in the source."""
        if not 0 < offset <= len(self.output):
            return self.start_in_source(offset)
        origin = self._origins[bisect_right(self._starts, offset - 1) - 1]
        if isinstance(origin, Value):
            return origin.end
        return self.start_in_source(offset - 1) + 1

    def copied_from(self, start: int, end: int) -> int | None:
        """Where a stretch of the output starts in the source, if it is copied from there with no action in it.

        An empty stretch that has an action on one side has no certain place.
        """
        number = min(bisect_right(self._starts, start), len(self._origins)) - 1
        origin = self._origins[number]
        if isinstance(origin, Value) or end > self._starts[number + 1]:
            return None
        in_source = origin.start + start - self._starts[number]
        is_at_edge = in_source in (origin.start, origin.end) and in_source not in (0, len(self.source))
        if start == end and is_at_edge:
            return None
        return in_source

    def ways_around(self, offset: int) -> tuple[Way, ...]:
        """The ways that lead to an offset of the source, the outermost first."""
        position = bisect_right(self._parts_in_source_order, offset, key=lambda part: self._origins[part].end)
        if position == len(self._origins):
            return ()
        return self._ways[self._parts_in_source_order[position]]

    @cached_property
    def _parts_in_source_order(self) -> list[int]:
        return sorted(range(len(self._origins)), key=lambda part: self._origins[part].end)

    def line_in_source(self, line: int) -> int:
        """The line of the source on which a line of the output has its first word. Lines count from 1."""
        offset = self.output_line_starts[min(line, len(self.output_line_starts)) - 1]
        while self.output.startswith(" ", offset):
            offset += 1
        return self.line_of(self.start_in_source(offset))

    def line_of(self, offset: int) -> int:
        """The line of an offset in the source."""
        return bisect_right(self._source_line_starts, offset)

    def offset_of(self, line: int, column: int) -> int:
        """The offset of a line and a column of the source."""
        return self._source_line_starts[min(line, len(self._source_line_starts)) - 1] + column - 1

    @cached_property
    def output_line_starts(self) -> list[int]:
        return _line_starts(self.output)

    @cached_property
    def _source_line_starts(self) -> list[int]:
        return _line_starts(self.source)


def _line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]

"""Renders one variant of a template, and leads from each place in the output back to the template."""

import re
from bisect import bisect_right

from payload_lint.read.templates.pieces import PLACEHOLDER, Branch, Piece, Value
from payload_lint.read.templates.syntax import ACTION, Constant, Text
from payload_lint.read.templates.terms import Assignment, name_of, value_of
from payload_lint.read.templates.unknowns import stand_in


class Rendering:
    """`output` is the rendered text, and `taken` the branches that it went through."""

    def __init__(self, source: str, pieces: list[Piece], assignment: Assignment) -> None:
        self.source = source
        self.taken: set[Branch] = set()
        self._unknowns: list[Value] = []
        self._parts: list[str] = []
        self._starts = [0]  # of each part in the output, and then the output's end
        self._origins: list[Text | Value] = []
        self._add(pieces, assignment)
        self.output = "".join(self._parts)

    def _add(self, pieces: list[Piece], assignment: Assignment) -> None:
        for piece in pieces:
            if isinstance(piece, Text | Value):
                part = self._text_of(piece)
                if part:
                    self._parts.append(part)
                    self._origins.append(piece)
                    self._starts.append(self._starts[-1] + len(part))
            else:
                branch = next(branch for branch in piece.branches if value_of(branch.condition, assignment))
                self.taken.add(branch)
                self._add(branch.body, assignment)

    def _text_of(self, piece: Text | Value) -> str:
        """An unknown that is alone on its line may be any number of lines, and is dropped."""
        if isinstance(piece, Text):
            return self.source[piece.start : piece.end]
        if isinstance(piece.term, Constant):
            value = piece.term.value
            return value if isinstance(value, str) else name_of(piece.term)
        self._unknowns.append(piece)
        if self._is_alone(piece):
            return ""
        if "nindent" in self.source[piece.start : piece.end]:  # it starts a new line, so no key runs into it
            return " " + stand_in(name_of(piece.term))
        return stand_in(name_of(piece.term))

    def _is_alone(self, value: Value) -> bool:
        before = self.source[max(0, value.start - 200) : value.start].rpartition("\n")[2]
        after = self.source[value.end : value.end + 200].partition("\n")[0]
        return not PLACEHOLDER.sub("", ACTION.sub("", before + after)).strip()

    @property
    def lines_with_unknowns(self) -> set[int]:
        """The lines of the source that have an unknown value."""
        line_ends = [match.start() for match in re.finditer("\n", self.source)]
        return {bisect_right(line_ends, value.start) + 1 for value in self._unknowns}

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

    def line_in_source(self, line: int) -> int:
        """The line of the source on which a line of the output has its first word. Lines count from 1."""
        rest = self.output.split("\n", line - 1)[-1]
        offset = len(self.output) - len(rest.lstrip(" "))
        return self.source.count("\n", 0, self.start_in_source(offset)) + 1

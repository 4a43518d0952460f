"""What a template consists of once its variables are resolved: text, values, and choices between branches."""

from typing import NamedTuple

from payload_lint.read.templates.syntax import Text
from payload_lint.read.templates.terms import Term


class Value(NamedTuple):
    start: int
    end: int
    term: Term


class Outcome(NamedTuple):
    """How a test turns out, in words. `test` is as it is written at the offset `start`."""

    test: str
    start: int
    result: str


class Way(NamedTuple):
    """One way through a block: the stretch of the template that it governs, and the outcomes that lead there.

    It is the same in each round of a loop. The way past a block that has no `else` governs nothing.
    """

    start: int
    end: int
    outcomes: tuple[Outcome, ...]

    @property
    def is_written(self) -> bool:
        return self.start < self.end


class Branch:
    """A way, in one round of the loops around it. Of a choice, the first whose condition holds is taken."""

    def __init__(self, way: Way, condition: Term, body: "list[Piece]") -> None:
        self.way = way
        self.condition = condition
        self.body = body


class Choice(NamedTuple):
    branches: list[Branch]
    is_loop: bool = False


Piece = Text | Value | Choice

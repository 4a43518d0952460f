"""How a function is declared: its signature, what it does, and what it is estimated to cost."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from payload_lint.cel.types import Type, types_in
from payload_lint.cel.values import Undecided

UNBOUNDED = 2**64 - 1  # the server counts in unsigned 64-bit integers
UINT64_VALUES = 2**64  # so a negative number wraps round to its remainder by this
CALL_COST = 1
NEW_LIST_COST = 10
NEW_MAP_COST = 30
MOST_BYTES_PER_CHARACTER = 4
_COST_PER_CHARACTER = 0.1

STANDARD = ""  # in place of a library's name, for the functions that every version of Kubernetes has


class Argument(NamedTuple):
    """What an estimate knows of an argument: its greatest size and that of its items, and its value if written out."""

    size: int
    item_size: int
    type: Type
    literal: Any = None


class Estimate(NamedTuple):
    """The cost of a call without that of its arguments, and the greatest size of its result if that is known."""

    cost: int
    size: int | None = None


Estimator = Callable[..., Estimate]


def scaled(size: int, cost_per_unit: float) -> int:
    """A product as the server works it out: in floating point, and rounded up."""
    return min(math.ceil(size * cost_per_unit), UNBOUNDED)


def reading_cost(characters: int, passes: int = 1) -> int:
    """The cost of going through a text."""
    return scaled(characters, passes * _COST_PER_CHARACTER)


def fixed_cost(*_: Argument) -> Estimate:
    return Estimate(CALL_COST)


def scan_cost(text: Argument, *_: Argument) -> Estimate:
    """For a function that reads its first argument once."""
    return Estimate(reading_cost(text.size))


def copy_cost(text: Argument, *_: Argument) -> Estimate:
    """For a function that reads its first argument once, and gives a result that is no longer."""
    return Estimate(reading_cost(text.size), text.size)


def undecided(*_: Any) -> Any:
    """The code of a function whose result we do not work out."""
    raise Undecided


class Overload:
    """One form of a function. The signature reads `name(A, B) -> C`, or for a method `A . name(B) -> C`.

    `library` names the part of Kubernetes' environment that brings it.
    """

    def __init__(self, library: str, signature: str, run: Callable[..., Any], estimate: Estimator = fixed_cost) -> None:
        head, self._result = signature.split(" -> ")
        receiver, dot, call = head.partition(" . ")
        self.is_method = bool(dot)
        self.name, _, parameters = (call or head).partition("(")
        self._parameters = f"{receiver}, {parameters[:-1]}" if dot else parameters[:-1]
        self.run = run
        self.estimate = estimate
        self.library = library

    @cached_property
    def parameters(self) -> tuple[Type, ...]:
        return types_in(self._parameters)

    @cached_property
    def result(self) -> Type:
        return types_in(self._result)[0]


# A signature, the function's code, and optionally its estimator of cost.
Row = tuple[str, Callable[..., Any]] | tuple[str, Callable[..., Any], Estimator]


def library(name: str, *rows: Row) -> list[Overload]:
    return [Overload(name, *row) for row in rows]

"""How a function is declared: its signature, what it does, and what it is estimated to cost."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from payload_lint.cel.types import Type, types_in
from payload_lint.cel.values import Undecided

UNBOUNDED = 2**64 - 1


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


def scaled(size: int, factor: float = 0.1) -> int:
    """As the server does it, in floating point. Going through one character costs 0.1."""
    return min(math.ceil(size * factor), UNBOUNDED)


def constant(*_: Argument) -> Estimate:
    return Estimate(1)


def scans(text: Argument, *_: Argument) -> Estimate:
    return Estimate(scaled(text.size))


def copies(text: Argument, *_: Argument) -> Estimate:
    return Estimate(scaled(text.size), text.size)


def undecided(*_: Any) -> Any:
    raise Undecided


class Overload:
    """One form of a function. The signature reads `name(A, B) -> C`, or for a method `A . name(B) -> C`.

    `library` names the part of Kubernetes' environment that brings it; the standard functions have none.
    """

    def __init__(self, library: str, signature: str, run: Callable[..., Any], estimate: Estimator = constant) -> None:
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


Row = tuple[str, Callable[..., Any]] | tuple[str, Callable[..., Any], Estimator]


def library(name: str, *rows: Row) -> list[Overload]:
    return [Overload(name, *row) for row in rows]

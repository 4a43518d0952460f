"""A parsed expression. Each node has the offset in the text at which it is reported."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

MOST_LEVELS = 250
MOST_CHARACTERS = 100_000


class CompileError(Exception):
    """Why the server refuses an expression. It `is_unknown_function` if a later version might take it."""

    def __init__(self, message: str, offset: int = 0, is_unknown_function: bool = False) -> None:
        super().__init__(message)
        self.offset = offset
        self.is_unknown_function = is_unknown_function


class Literal(NamedTuple):
    offset: int
    value: Any


class Name(NamedTuple):
    offset: int
    name: str


class Select(NamedTuple):
    """`operand.field`. It is a `test` inside `has()`, and `optional` if it is written with `.?`."""

    offset: int
    operand: "Node"
    field: str
    test: bool = False
    optional: bool = False


class Call(NamedTuple):
    """A function, a method with its receiver as the first argument, or an operator. `&&` and `||` take any number."""

    offset: int
    function: str
    arguments: "tuple[Node, ...]"
    is_method: bool = False


class Collection(NamedTuple):
    """A list, or with `keys` a map. The entries at the `optional` positions are there only if they have a value."""

    offset: int
    values: "tuple[Node, ...]"
    keys: "tuple[Node, ...] | None" = None
    optional: frozenset[int] = frozenset()


class Loop(NamedTuple):
    """A macro that binds `variables` to each part of `target`, and takes `body` of those that meet `condition`."""

    offset: int
    macro: str
    target: "Node"
    variables: tuple[str, ...]
    body: "Node"
    condition: "Node | None" = None


Node = Literal | Name | Select | Call | Collection | Loop


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Select):
        return (node.operand,)
    if isinstance(node, Call):
        return node.arguments
    if isinstance(node, Collection):
        return (*(node.keys or ()), *node.values)
    if isinstance(node, Loop):
        return tuple(part for part in (node.target, node.condition, node.body) if part)
    return ()


def nodes_in(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


def dotted_name(node: Node) -> str | None:
    """`a.b.c`, if the node is no more than that."""
    fields = []
    while isinstance(node, Select) and not node.test and not node.optional:
        fields.append(node.field)
        node = node.operand
    return ".".join([node.name, *reversed(fields)]) if isinstance(node, Name) else None


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """The deepest expression that the server takes needs more frames than Python allows by default."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 20 * MOST_LEVELS)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)

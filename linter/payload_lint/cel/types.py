"""Types, and when one fits another."""

import re
from functools import cache
from typing import NamedTuple

RESERVED = frozenset([
    "as", "break", "const", "continue", "else", "false", "for", "function", "if", "import", "in", "let", "loop",
    "namespace", "null", "package", "return", "true", "var", "void", "while",
])  # fmt: skip
_NEVER_NULL = ("bool", "int", "uint", "double", "string", "bytes", "list", "map", "type")


class Type(NamedTuple):
    """An object's type is named for its place, as in `self.spec`, and fits no other. `A` and `B` stand for any type."""

    name: str
    parameters: "tuple[Type, ...]" = ()

    def __str__(self) -> str:
        if self.name == "unset":
            return "dyn"
        return f"{self.name}({', '.join(map(str, self.parameters))})" if self.parameters else self.name


BOOL, INT, STRING, DYN, NULL = (Type(name) for name in ("bool", "int", "string", "dyn", "null"))
UNSET = Type("unset")  # the items of an empty list, which fit anything and decide nothing
Bindings = dict[str, Type]


def optional_of(inner: Type) -> Type:
    return Type("optional", (inner,))


@cache
def types_in(text: str) -> tuple[Type, ...]:
    """The types of a list such as `map(A, B), string`."""
    stack: list[list[Type]] = [[]]
    for word in re.findall(r"\w+|[()]", text):
        if word == "(":
            stack.append([])
        elif word == ")":
            parameters = tuple(stack.pop())
            stack[-1][-1] = stack[-1][-1]._replace(parameters=parameters)
        else:
            stack[-1].append(Type(word))
    return tuple(stack[0])


def fits(actual: Type, wanted: Type, bindings: Bindings) -> bool:
    """Whether a value of one type may stand where another is wanted. This binds `A` and `B`."""
    if wanted.name in ("A", "B"):
        bound = bindings.get(wanted.name, UNSET)
        if not fits(actual, bound, {}):
            return False
        bindings[wanted.name] = widest(bound, actual)
        return True
    if actual in (DYN, UNSET) or wanted in (DYN, UNSET):
        return True
    if NULL in (actual, wanted):
        return actual.name not in _NEVER_NULL and wanted.name not in _NEVER_NULL
    pairs = zip(actual.parameters, wanted.parameters, strict=False)
    return actual.name == wanted.name and all(fits(part, other, bindings) for part, other in pairs)


def widest(first: Type, second: Type) -> Type:
    """The more general of two types that fit each other."""
    if first == UNSET or second == DYN:
        return second
    if first.name != second.name:
        return first
    return Type(first.name, tuple(map(widest, first.parameters, second.parameters)))


def are_same(first: Type, second: Type) -> bool:
    if UNSET in (first, second):
        return True
    return first.name == second.name and all(map(are_same, first.parameters, second.parameters))


def with_bindings(pattern: Type, bindings: Bindings, otherwise: Type) -> Type:
    if pattern.name in ("A", "B"):
        return bindings.get(pattern.name, otherwise)
    return Type(pattern.name, tuple(with_bindings(part, bindings, otherwise) for part in pattern.parameters))

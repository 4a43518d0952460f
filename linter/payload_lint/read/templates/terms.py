"""What the expressions of a template come to: constants, unknowns, and logic over them."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from payload_lint.read.templates.syntax import Constant
from payload_lint.util.wording import shortened

_LONGEST_NAME = 200
_MOST_PARTS = 200  # variables can double a term with each line
OTHER = "\0"  # a value that is true, and equals no constant

# The value of some unknowns, by name. Any other has the value OTHER.
Assignment = Mapping[str, Any]


class Unknown(NamedTuple):
    """A value that the template does not show. Two of one name are the same value."""

    name: str


class Logic(NamedTuple):
    """`not`, `and`, `or` or `eq`, over terms that are not all constants. `size` counts the terms within it."""

    operator: str
    operands: "tuple[Term, ...]"
    size: int


Term = Constant | Unknown | Logic


def name_of(term: Term) -> str:
    if isinstance(term, Unknown):
        return term.name
    if isinstance(term, Constant):
        return json.dumps(term.value)
    return _call_name(term.operator, term.operands)


def _call_name(function: str, arguments: tuple[Term, ...]) -> str:
    return shortened(f"({' '.join([function, *map(name_of, arguments)])})", _LONGEST_NAME)


def called(function: str, arguments: tuple[Term, ...]) -> Term:
    """The result of a function. One that is not logic is an unknown, named for the call."""
    match function, arguments:
        case "ne", [_, _]:
            return called("not", (called("eq", arguments),))
        case ("not" | "empty", [_]) | ("and" | "or", [_, *_]):
            return _logic(function.replace("empty", "not"), arguments)
        case "eq", [first, _, *_] if _compares_with_constants(first, arguments[1:]):
            return _logic(function, arguments)
        case "eq", [Constant(), Unknown()]:
            return _logic(function, arguments[::-1])
        case "quote", [Constant(value)]:
            return Constant(json.dumps(str(value)))
        case "quote" | "squote" | "toString", [Unknown() as value]:
            return value
    return Unknown(_call_name(function, arguments))


def _compares_with_constants(first: Term, others: tuple[Term, ...]) -> bool:
    return not isinstance(first, Logic) and all(isinstance(other, Constant) for other in others)


def _logic(operator: str, operands: tuple[Term, ...]) -> Term:
    size = sum(operand.size if isinstance(operand, Logic) else 1 for operand in operands) + 1
    logic = Logic(operator, operands, size)
    if all(isinstance(operand, Constant) for operand in operands):
        return Constant(value_of(logic, {}))
    if size > _MOST_PARTS:
        return Unknown(name_of(logic))
    return logic


def value_of(term: Term, assignment: Assignment) -> Any:
    """As in Go, `and` and `or` give the operand that decides them."""
    if isinstance(term, Constant):
        return term.value
    if isinstance(term, Unknown):
        return assignment.get(term.name, OTHER)
    values = [value_of(operand, assignment) for operand in term.operands]
    if term.operator == "not":
        return not values[0]
    if term.operator == "eq":
        return values[0] in values[1:]
    return next((value for value in values if bool(value) == (term.operator == "or")), values[-1])


def telling_values(term: Term) -> Iterator[tuple[str, Any]]:
    """Each unknown in a condition, with each value other than OTHER that makes a difference there."""
    if isinstance(term, Unknown):
        yield term.name, ""
    elif isinstance(term, Logic) and term.operator == "eq":
        for other in term.operands[1:]:
            yield name_of(term.operands[0]), value_of(other, {})
    elif isinstance(term, Logic):
        for operand in term.operands:
            yield from telling_values(operand)

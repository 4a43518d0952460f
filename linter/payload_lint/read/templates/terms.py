"""What the expressions of a template come to: constants, unknowns, and logic over them."""

import json
import operator
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from payload_lint.read.templates.syntax import Constant
from payload_lint.util.wording import shortened

_LONGEST_NAME = 200
_WIDEST_INDENT = 200
_COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_MOST_PARTS = 200  # variables can double a term with each line
OTHER = "\0"  # a value that is true, and equals no constant

# The value of some unknowns, by name. Any other has the value OTHER.
Assignment = Mapping[str, Any]


class Unknown(NamedTuple):
    """A value that the template does not show. Two of one name are the same value.

    The functions `indent` and `nindent` give its lines an `indent`, and after the second it `starts_line`.
    """

    name: str
    indent: int = 0
    starts_line: bool = False


class LoopKey(NamedTuple):
    """The key or the index of a loop's item. `number` is 0 in the first round and 1 in the later one.

    A sum with the index has no number. It is kept apart as well, for the usual tests of whether a round `is_last`.
    """

    name: str
    number: int | None
    is_last: "Term"


class Logic(NamedTuple):
    """`not`, `and`, `or`, `eq` or `if`, over terms that are not all constants. `size` counts the terms within it."""

    operator: str
    operands: "tuple[Term, ...]"
    size: int


Term = Constant | Unknown | LoopKey | Logic
TRUE, FALSE = Constant(True), Constant(False)


def name_of(term: Term) -> str:
    if isinstance(term, Unknown | LoopKey):
        return term.name
    if isinstance(term, Constant):
        return json.dumps(term.value)
    return _call_name(term.operator, term.operands)


def _call_name(function: str, arguments: tuple[Term, ...]) -> str:
    return shortened(f"({' '.join([function, *map(name_of, arguments)])})", _LONGEST_NAME)


def called(function: str, arguments: tuple[Term, ...]) -> Term:
    """The result of a function. One that is not logic is an unknown, named for the call."""
    of_loop_key = _called_with_loop_key(function, arguments)
    if of_loop_key:
        return of_loop_key
    match function, arguments:
        case "ne", [_, _]:
            return called("not", (called("eq", arguments),))
        case ("not" | "empty", [_]) | ("and" | "or", [_, *_]):
            return _logic(function.replace("empty", "not"), tuple(map(as_condition, arguments)))
        case "eq", [first, _, *_] if _compares_with_constants(first, arguments[1:]):
            return _logic(function, arguments)
        case "eq", [Logic("if", [condition, if_true, if_false]), *others]:
            return either(condition, called("eq", (if_true, *others)), called("eq", (if_false, *others)))
        case "eq", [Constant(), Unknown()]:
            return _logic(function, arguments[::-1])
        case "fail", _:  # sprig's; it stops the rendering, and so adds nothing to it
            return Constant("")
        case "quote", [Constant(value)]:
            return Constant(json.dumps(str(value)))
        case "quote" | "squote" | "toString", [Unknown() as value]:
            return value
        case "indent" | "nindent", [Constant(int() as width), _] if 0 <= width <= _WIDEST_INDENT:
            return Unknown(_call_name(function, arguments), width, function == "nindent")
        case "nindent", [_, _]:
            return Unknown(_call_name(function, arguments), starts_line=True)
    return Unknown(_call_name(function, arguments))


def _called_with_loop_key(function: str, arguments: tuple[Term, ...]) -> Term | None:
    """An index is compared with 0 to find the first round, and with a length to find the last."""
    keys = [argument for argument in arguments if isinstance(argument, LoopKey)]
    if len(keys) != 1:
        return None
    if function in ("add", "add1", "inc"):
        return LoopKey(_call_name(function, arguments), None, keys[0].is_last)
    if function not in _COMPARISONS or len(arguments) != 2:
        return None
    key_is_first = arguments[0] is keys[0]

    def compared(index: int, other: int) -> Constant:
        compare = _COMPARISONS[function]
        return Constant(compare(index, other) if key_is_first else compare(other, index))

    match keys[0].number, arguments[1] if key_is_first else arguments[0]:
        case int() as number, Constant(int() as bound) if number == 0 or bound <= 1:
            return compared(number, bound)
        case _, Constant():
            return None
    return either(keys[0].is_last, compared(1, 1), compared(0, 1))


def as_condition(term: Term) -> Term:
    """The index of a first round is 0, which is false."""
    if isinstance(term, LoopKey):
        return Constant(term.number != 0)
    return term


def either(condition: Term, if_true: Term, if_false: Term) -> Term:
    if isinstance(condition, Constant):
        return if_true if condition.value else if_false
    if if_true is if_false:
        return if_true
    return _logic("if", (condition, if_true, if_false))


def chosen(term: Term, assignment: Assignment) -> Term:
    """The value that a variable has, if the assignment says which branches have set it."""
    while isinstance(term, Logic) and term.operator == "if":
        condition, if_true, if_false = term.operands
        term = if_true if value_of(condition, assignment) else if_false
    return term


def _compares_with_constants(first: Term, others: tuple[Term, ...]) -> bool:
    return not isinstance(first, Logic) and all(isinstance(other, Constant) for other in others)


def _logic(function: str, operands: tuple[Term, ...]) -> Term:
    size = sum(operand.size if isinstance(operand, Logic) else 1 for operand in operands) + 1
    logic = Logic(function, operands, size)
    if all(isinstance(operand, Constant) for operand in operands):
        return Constant(value_of(logic, {}))
    if size > _MOST_PARTS:
        return Unknown(name_of(logic))
    return logic


def value_of(term: Term, assignment: Assignment) -> Any:
    """As in Go, `and` and `or` give the operand that decides them."""
    if isinstance(term, Constant):
        return term.value
    if isinstance(term, Unknown | LoopKey):
        return assignment.get(term.name, OTHER)
    values = [value_of(operand, assignment) for operand in term.operands]
    if term.operator == "if":
        return values[1] if values[0] else values[2]
    if term.operator == "not":
        return not values[0]
    if term.operator == "eq":
        return values[0] in values[1:]
    return next((value for value in values if bool(value) == (term.operator == "or")), values[-1])


def telling_values(term: Term) -> Iterator[tuple[str, Any]]:
    """Each unknown in a condition, with each value other than OTHER that makes a difference there."""
    if isinstance(term, Unknown | LoopKey):
        yield term.name, ""
    elif isinstance(term, Logic) and term.operator == "eq":
        for other in term.operands[1:]:
            yield name_of(term.operands[0]), value_of(other, {})
    elif isinstance(term, Logic):
        for operand in term.operands:
            yield from telling_values(operand)

"""Operators, conversions, optionals and the authorizer. The evaluator itself sees to `&&`, `||` and `?:`."""

import math
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from payload_lint.cel.functions.overload import Argument, Estimate, Row, copies, library, scaled, undecided
from payload_lint.cel.values import (
    NONE,
    Failure,
    Opaque,
    Optional,
    Partial,
    Undecided,
    as_int,
    as_uint,
    equal,
    holds,
    known,
    type_name,
)

ORDERED = ("bool", "int", "uint", "double", "string", "bytes", "duration", "timestamp")
_NUMBERS = ("int", "uint", "double")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CHEAP_TO_COMPARE = ("IP", "CIDR", "Quantity", "Semver")
_TRUE, _FALSE = ("1", "t", "true", "TRUE", "True"), ("0", "f", "false", "FALSE", "False")


def _compares(first: Argument, second: Argument) -> Estimate:
    return Estimate(scaled(min(first.size, second.size)))


def _equates(first: Argument, second: Argument) -> Estimate:
    """The server has cheaper estimates for some of its own types, but only for `==`."""
    if first.type == second.type and first.type.name in _CHEAP_TO_COMPARE:
        return Estimate(1)
    if first.type == second.type and first.type.name == "URL":
        return Estimate(scaled(second.size if second.size < 2**63 else 1))
    if first.type == second.type and first.type.name == "Format":
        return Estimate(scaled(64))
    return _compares(first, second)


def _joins(first: Argument, second: Argument) -> Estimate:
    return Estimate(scaled(first.size + second.size), first.size + second.size)


def _quotient(first: int, second: int) -> int:
    """Rounded towards zero."""
    if not second:
        raise Failure("division by zero")
    return abs(first) // abs(second) * (1 if (first < 0) == (second < 0) else -1)


def _divide_doubles(first: float, second: float) -> float:
    if second:
        return first / second
    return math.copysign(math.inf, first) * math.copysign(1, second) if first else math.nan


def _checked(operation: Callable[..., int], convert: Callable[[int], int]) -> Callable[..., int]:
    return lambda *numbers: convert(operation(*numbers))


def _arithmetic() -> Iterator[Row]:
    operations: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
    for sign, operation in (operations | {"/": _divide_doubles}).items():
        yield f"{sign}(double, double) -> double", operation
    operations |= {"/": _quotient, "%": lambda first, second: first - second * _quotient(first, second)}
    for sign, operation in operations.items():
        yield f"{sign}(int, int) -> int", _checked(operation, as_int)
        yield f"{sign}(uint, uint) -> uint", _checked(operation, as_uint)


def _comparisons() -> Iterator[Row]:
    for sign, compare in _COMPARISONS.items():
        for name in ORDERED:
            if name in ("string", "bytes"):
                yield f"{sign}({name}, {name}) -> bool", compare, _compares
            else:
                others = _NUMBERS if name in _NUMBERS else (name,)
                yield from ((f"{sign}({name}, {other}) -> bool", compare) for other in others)


def has_key(holder: dict[Any, Any], key: Any) -> bool:
    if isinstance(key, list | dict):
        raise Failure(f"a {type_name(key)} cannot be a key")
    if key not in holder and isinstance(holder, Partial):
        raise Undecided
    return key in holder


def _entry(holder: Any, key: Any) -> Optional:
    if isinstance(holder, Optional):
        return _entry(holder.value, key) if holder.has_value else NONE
    if isinstance(holder, list) and type(key) is int:
        return Optional(True, known(holder[key])) if 0 <= key < len(holder) else NONE
    if isinstance(holder, dict):
        return Optional(True, known(holder[key])) if has_key(holder, key) else NONE
    raise Failure(f"a {type_name(holder)} has no entries")


def required_entry(holder: Any, key: Any) -> Any:
    found = _entry(holder, key)
    if found.has_value:
        return found.value
    if isinstance(holder, list):
        raise Failure(f"index out of bounds: {key}")
    raise Failure(f"no such key: {key}", missing=str(key))


def _whole(value: Any) -> int:
    """From a number or its digits."""
    if isinstance(value, str) and not re.fullmatch(r"[-+]?[0-9]{1,30}", value):
        raise Failure(f'"{value}" is not an integer')
    if isinstance(value, float) and not math.isfinite(value):
        raise Failure("integer overflow")
    return int(value)


def _double(value: Any) -> float:
    if isinstance(value, str) and not re.fullmatch(
        r"(?i)[-+]?(([0-9]+\.?|\.[0-9])[0-9]*(e[-+]?[0-9]+)?|inf|nan)", value
    ):
        raise Failure(f'"{value}" is not a number')
    return float(value)


def _bool(text: str) -> bool:
    if text not in (*_TRUE, *_FALSE):
        raise Failure(f'"{text}" is not true or false')
    return text in _TRUE


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Failure("the bytes are not UTF-8") from None


def _double_as_text(number: float) -> str:
    if not 1e-4 <= abs(number) < 1e6 and number:
        raise Undecided  # Go switches to an exponent where Python does not
    return repr(number).removesuffix(".0")


def _size(value: Any) -> int:
    if isinstance(value, Partial):
        raise Undecided
    return len(value)


def _value(optional: Optional) -> Any:
    if not optional.has_value:
        raise Failure("the optional has no value")
    return optional.value


def _same(value: Any) -> Any:
    return value


_SIZED = ("string", "bytes", "list(A)", "map(A, B)")
OVERLOADS = [
    *library(
        "",
        ("!(bool) -> bool", operator.not_),
        ("-(int) -> int", _checked(operator.neg, as_int)),
        ("-(double) -> double", operator.neg),
        ("==(A, A) -> bool", equal, _equates),
        ("!=(A, A) -> bool", lambda first, second: not equal(first, second), _compares),
        ("?:(bool, A, A) -> A", undecided),
        *_arithmetic(),
        *_comparisons(),
        ("+(string, string) -> string", operator.add, _joins),
        ("+(bytes, bytes) -> bytes", operator.add, _joins),
        ("+(list(A), list(A)) -> list(A)", operator.add, lambda a, b: Estimate(1, a.size + b.size)),
        ("in(A, list(A)) -> bool", lambda item, items: holds(items, item), lambda _, items: Estimate(items.size)),
        ("in(A, map(A, B)) -> bool", lambda key, holder: has_key(holder, key)),
        ("[](list(A), int) -> A", required_entry),
        ("[](map(A, B), A) -> B", required_entry),
        *((f"size({name}) -> int", _size) for name in _SIZED),
        *((f"{name} . size() -> int", _size) for name in _SIZED),
        *((f"int({name}) -> int", _checked(_whole, as_int)) for name in (*_NUMBERS, "string")),
        *((f"uint({name}) -> uint", _checked(_whole, as_uint)) for name in (*_NUMBERS, "string")),
        *((f"double({name}) -> double", _double) for name in (*_NUMBERS, "string")),
        *((f"string({name}) -> string", lambda value: str(int(value))) for name in ("int", "uint")),
        *((f"{name}({name}) -> {name}", _same) for name in ("bool", "string", "bytes", "duration", "timestamp")),
        ("string(bool) -> string", lambda value: str(value).lower()),
        ("string(double) -> string", _double_as_text),
        ("string(bytes) -> string", _text, copies),
        (
            "bytes(string) -> bytes",
            lambda text: text.encode(errors="replace"),
            lambda a: Estimate(scaled(a.size), 4 * a.size),
        ),
        ("bool(string) -> bool", _bool),
        ("dyn(A) -> dyn", _same, lambda value: Estimate(1, value.size)),
        ("type(A) -> type", lambda value: Opaque("type", type_name(value))),
    ),
    *library(
        "optionals",
        ("[?](list(A), int) -> optional(A)", _entry),
        ("[?](map(A, B), A) -> optional(B)", _entry),
        *((f"{index}(optional(list(A)), int) -> optional(A)", _entry) for index in ("[]", "[?]")),
        *((f"{index}(optional(map(A, B)), A) -> optional(B)", _entry) for index in ("[]", "[?]")),
        ("optional.none() -> optional(A)", lambda: NONE),
        ("optional.of(A) -> optional(A)", lambda value: Optional(True, value)),
        ("optional.ofNonZeroValue(A) -> optional(A)", lambda value: Optional(True, value) if value else NONE),
        ("optional(A) . hasValue() -> bool", lambda optional: optional.has_value),
        ("optional(A) . value() -> A", _value),
        ("optional(A) . or(optional(A)) -> optional(A)", lambda first, second: first if first.has_value else second),
        ("optional(A) . orValue(A) -> A", lambda first, second: first.value if first.has_value else second),
        ("list(A) . first() -> optional(A)", lambda items: _entry(items, 0)),
        ("list(A) . last() -> optional(A)", lambda items: _entry(items, len(items) - 1)),
        ("optional.unwrap(list(optional(A))) -> list(A)", lambda items: [one.value for one in items if one.has_value]),
        ("list(optional(A)) . unwrapOpt() -> list(A)", lambda items: [one.value for one in items if one.has_value]),
    ),
    *library(
        "authorizer",
        ("Authorizer . path(string) -> PathCheck", undecided),
        ("Authorizer . group(string) -> GroupCheck", undecided),
        ("Authorizer . serviceAccount(string, string) -> Authorizer", undecided),
        ("GroupCheck . resource(string) -> ResourceCheck", undecided),
        *(
            (f"ResourceCheck . {name}(string) -> ResourceCheck", undecided)
            for name in ("subresource", "namespace", "name")
        ),
        *((f"{name} . check(string) -> Decision", undecided) for name in ("PathCheck", "ResourceCheck")),
        *((f"Decision . {name}() -> bool", undecided) for name in ("allowed", "errored")),
        *((f"Decision . {name}() -> string", undecided) for name in ("reason", "error")),
    ),
    *library(
        "authorizer selectors",
        *((f"ResourceCheck . {name}Selector(string) -> ResourceCheck", undecided) for name in ("field", "label")),
    ),
]

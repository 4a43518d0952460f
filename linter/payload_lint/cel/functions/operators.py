"""Operators, conversions, optionals and the authorizer. The evaluator itself sees to `&&`, `||` and `?:`."""

import math
import operator
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from payload_lint.cel.functions.overload import (
    MOST_BYTES_PER_CHARACTER,
    STANDARD,
    UINT64_VALUES,
    Argument,
    Estimate,
    Row,
    copy_cost,
    library,
    reading_cost,
    undecided,
)
from payload_lint.cel.functions.times import ZERO_TIMES
from payload_lint.cel.values import (
    NONE,
    Failure,
    Opaque,
    Optional,
    Partial,
    Undecided,
    Unordered,
    as_int,
    as_uint,
    comparable,
    equal,
    has_key,
    holds,
    known,
    type_name,
)

ORDERED = ("bool", "int", "uint", "double", "string", "bytes", "duration", "timestamp")
MESSAGE = "google.protobuf{}"  # stands for any of protobuf's own messages, written out with its fields
_NUMBERS = ("int", "uint", "double")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CHEAP_TO_COMPARE = ("IP", "CIDR", "Quantity", "Semver")
_LONGEST_FORMAT_NAME = 64
_DOUBLE = re.compile(r"(?i)[-+]?(?:(?:[0-9]+\.?|\.[0-9])[0-9]*(?:e[-+]?[0-9]+)?|inf|infinity)|nan")
_TRUE = ("1", "t", "T", "true", "TRUE", "True")
_FALSE = ("0", "f", "F", "false", "FALSE", "False")


def _comparison_cost(first: Argument, second: Argument) -> Estimate:
    return Estimate(reading_cost(min(first.size, second.size)))


def _equality_cost(first: Argument, second: Argument) -> Estimate:
    """The server has cheaper estimates for some of its own types, but only for `==`."""
    common_type = first.type.name if first.type == second.type else None
    if common_type in _CHEAP_TO_COMPARE:
        return Estimate(1)
    if common_type == "URL":
        is_size_known = second.size < UINT64_VALUES // 2
        return Estimate(reading_cost(second.size if is_size_known else 1))
    if common_type == "Format":
        return Estimate(reading_cost(_LONGEST_FORMAT_NAME))
    return _comparison_cost(first, second)


def _joined_text_cost(first: Argument, second: Argument) -> Estimate:
    size = first.size + second.size
    return Estimate(reading_cost(size), size)


def _joined_list_cost(first: Argument, second: Argument) -> Estimate:
    return Estimate(1, first.size + second.size)


def _list_search_cost(_: Argument, items: Argument) -> Estimate:
    return Estimate(items.size)


def _encoding_cost(text: Argument) -> Estimate:
    return Estimate(reading_cost(text.size), MOST_BYTES_PER_CHARACTER * text.size)


def _quotient(first: int, second: int) -> int:
    """Rounded towards zero."""
    if not second:
        raise Failure("division by zero")
    magnitude = abs(first) // abs(second)
    return magnitude if (first < 0) == (second < 0) else -magnitude


def _remainder(first: int, second: int) -> int:
    return first - second * _quotient(first, second)


def _divide_doubles(first: float, second: float) -> float:
    if second:
        return first / second
    if not first or math.isnan(first):
        return math.nan
    return math.copysign(math.inf, first) * math.copysign(1, second)


def _without_overflow(operation: Callable[..., int], convert: Callable[[int], int]) -> Callable[..., int]:
    return lambda *numbers: convert(operation(*numbers))


def _arithmetic() -> Iterator[Row]:
    operations: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
    for sign, operation in (operations | {"/": _divide_doubles}).items():
        yield f"{sign}(double, double) -> double", operation
    operations |= {"/": _quotient, "%": _remainder}
    for sign, operation in operations.items():
        yield f"{sign}(int, int) -> int", _without_overflow(operation, as_int)
        yield f"{sign}(uint, uint) -> uint", _without_overflow(operation, as_uint)


def _order(compare: Callable[[Any, Any], bool], first: Any, second: Any) -> bool:
    if any(isinstance(value, float) and math.isnan(value) for value in (first, second)):
        raise Failure("NaN cannot be compared")
    return compare(*comparable(first, second))


def _comparisons() -> Iterator[Row]:
    for sign, compare in _COMPARISONS.items():
        for name in ORDERED:
            if name in ("string", "bytes"):
                yield f"{sign}({name}, {name}) -> bool", compare, _comparison_cost
            else:
                others = _NUMBERS if name in _NUMBERS else (name,)
                yield from ((f"{sign}({name}, {other}) -> bool", partial(_order, compare)) for other in others)


def _joined_lists(first: list[Any], second: list[Any]) -> list[Any]:
    """A set gains only the items that it lacks. In a map list, an item takes the place of one with the same keys."""
    if not isinstance(first, Unordered):
        return first + second
    by_key = {first.key_of(item): item for item in first}
    appended = []
    for item in second:
        if first.keys and first.key_of(item) not in by_key:
            appended.append(item)  # even if another new item has the same keys
        else:
            by_key[first.key_of(item)] = item
    return Unordered([*by_key.values(), *appended], first.keys)


def _entry(holder: Any, key: Any) -> Optional:
    if isinstance(holder, Optional):
        return _entry(holder.value, key) if holder.has_value else NONE
    if isinstance(holder, list) and type(key) is int:
        return Optional(True, known(holder[key])) if 0 <= key < len(holder) else NONE
    if isinstance(holder, dict):
        return Optional(True, known(holder[key])) if has_key(holder, key) else NONE
    raise Failure(f"a {type_name(holder)} has no entries")


def required_entry(holder: Any, key: Any) -> Any:
    entry = _entry(holder, key)
    if entry.has_value:
        return entry.value
    if isinstance(holder, list):
        raise Failure(f"index out of bounds: {key}")
    raise Failure(f"no such key: {key}", missing=str(key))


def _to_integer(value: Any) -> int:
    """From a number or its digits."""
    if isinstance(value, str) and not re.fullmatch(r"[-+]?[0-9]{1,30}", value):
        raise Failure(f'"{value}" is not an integer')
    if isinstance(value, float) and (not math.isfinite(value) or value <= -(2**63)):
        raise Failure("integer overflow")
    return int(value)


def _to_unsigned(value: Any) -> int:
    if str(value).startswith(("+", "-")) and value != 0:
        raise Failure(f"{value} has a sign")
    return as_uint(_to_integer(value))


def _to_double(value: Any) -> float:
    if isinstance(value, str) and not _DOUBLE.fullmatch(value):
        if re.search("(?i)^[-+]?0x|[0-9]_[0-9]", value):
            raise Undecided  # Go reads some hexadecimal numbers, and some with underscores
        raise Failure(f'"{value}" is not a number')
    return float(value)


def _to_bool(text: str) -> bool:
    if text not in (*_TRUE, *_FALSE):
        raise Failure(f'"{text}" is not true or false')
    return text in _TRUE


def _decode_utf8(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Failure("the bytes are not UTF-8") from None


def _double_as_text(number: float) -> str:
    if number != 0 and not 1e-4 <= abs(number) < 1e6:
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


def _unless_zero(value: Any) -> Optional:
    if isinstance(value, Partial) and not value:
        raise Undecided
    is_zero = value in ZERO_TIMES if isinstance(value, Opaque) else not value
    return NONE if is_zero else Optional(True, value)


def _unchanged(value: Any) -> Any:
    return value


def _present_values(optionals: list[Optional]) -> list[Any]:
    if any(type_name(item) != "optional" for item in optionals):
        raise Failure("the items must be optionals")
    return [optional.value for optional in optionals if optional.has_value]


_SIZED = ("string", "bytes", "list(A)", "map(A, B)")
OVERLOADS = [
    *library(
        STANDARD,
        ("!(bool) -> bool", operator.not_),
        ("-(int) -> int", _without_overflow(operator.neg, as_int)),
        ("-(double) -> double", operator.neg),
        ("==(A, A) -> bool", equal, _equality_cost),
        ("!=(A, A) -> bool", lambda first, second: not equal(first, second), _comparison_cost),
        ("?:(bool, A, A) -> A", undecided),
        *_arithmetic(),
        *_comparisons(),
        ("+(string, string) -> string", operator.add, _joined_text_cost),
        ("+(bytes, bytes) -> bytes", operator.add, _joined_text_cost),
        ("+(list(A), list(A)) -> list(A)", _joined_lists, _joined_list_cost),
        ("in(A, list(A)) -> bool", lambda item, items: holds(items, item), _list_search_cost),
        ("in(A, map(A, B)) -> bool", lambda key, holder: has_key(holder, key)),
        ("[](list(A), int) -> A", required_entry),
        ("[](map(A, B), A) -> B", required_entry),
        *((f"size({name}) -> int", _size) for name in _SIZED),
        *((f"{name} . size() -> int", _size) for name in _SIZED),
        *((f"int({name}) -> int", _without_overflow(_to_integer, as_int)) for name in (*_NUMBERS, "string")),
        *((f"uint({name}) -> uint", _to_unsigned) for name in (*_NUMBERS, "string")),
        *((f"double({name}) -> double", _to_double) for name in (*_NUMBERS, "string")),
        *((f"string({name}) -> string", lambda value: str(int(value))) for name in ("int", "uint")),
        *((f"{name}({name}) -> {name}", _unchanged) for name in ("bool", "string", "bytes", "duration", "timestamp")),
        ("string(bool) -> string", lambda value: str(value).lower()),
        ("string(double) -> string", _double_as_text),
        ("string(bytes) -> string", _decode_utf8, copy_cost),
        ("bytes(string) -> bytes", lambda text: text.encode(errors="replace"), _encoding_cost),
        ("bool(string) -> bool", _to_bool),
        ("dyn(A) -> dyn", _unchanged, lambda value: Estimate(1, value.size)),
        (f"{MESSAGE}() -> dyn", undecided),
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
        ("optional.ofNonZeroValue(A) -> optional(A)", _unless_zero),
        ("optional(A) . hasValue() -> bool", lambda optional: optional.has_value),
        ("optional(A) . value() -> A", _value),
        ("optional(A) . or(optional(A)) -> optional(A)", lambda first, second: first if first.has_value else second),
        ("optional(A) . orValue(A) -> A", lambda first, second: first.value if first.has_value else second),
        ("list(A) . first() -> optional(A)", lambda items: _entry(items, 0)),
        ("list(A) . last() -> optional(A)", lambda items: _entry(items, len(items) - 1)),
        ("optional.unwrap(list(optional(A))) -> list(A)", _present_values),
        ("list(optional(A)) . unwrapOpt() -> list(A)", _present_values),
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

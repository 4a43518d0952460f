"""Lists and sets."""

from collections.abc import Callable
from functools import partial
from typing import Any

from payload_lint.cel.functions.operators import ORDERED
from payload_lint.cel.functions.overload import UNBOUNDED, Argument, Estimate, library, scaled
from payload_lint.cel.values import Failure, Opaque, Undecided, Unsigned, as_int, as_uint, equal, holds, type_name

_LONGEST_RANGE = 100_000


def _goes_through(items: Argument, *_: Argument) -> Estimate:
    if not items.type.parameters:
        return Estimate(scaled(items.size))
    each = 1
    if items.type.parameters[0].name in ("string", "bytes"):
        each += scaled(items.item_size)
    return Estimate(items.size * each)


def _pairs(factor: int, first: Argument, second: Argument) -> Estimate:
    return Estimate(first.size * second.size * factor + 1)


def _makes(size: int, factor: float = 1) -> Estimate:
    return Estimate(scaled(min(size, UNBOUNDED), factor) + 11, size)


def _written(number: Argument, otherwise: int) -> int:
    return max(number.literal, 0) if type(number.literal) is int else otherwise


def sorts(items: Argument) -> Estimate:
    is_text = any(item.name in ("string", "bytes") for item in items.type.parameters)
    return _makes(items.size**2, 2.1 if is_text else 2)


def in_order(items: list[Any]) -> list[Any]:
    kinds = {type_name(item) for item in items}
    if not kinds <= {"int", "uint", "double"} and (len(kinds) > 1 or not kinds <= set(ORDERED)):
        raise Failure("the items cannot be compared")
    return sorted(items)


def _extreme(position: int, items: list[Any]) -> Any:
    if not items:
        raise Failure("the list is empty")
    return in_order(items)[position]


def _sum(items: list[Any]) -> Any:
    kinds = {type_name(item) for item in items}
    if kinds == {"duration"}:
        return Opaque("duration", as_int(sum(item.content for item in items)))
    if kinds == {"double"}:
        return sum(items)
    if kinds - {"int"} and kinds != {"uint"}:
        raise Failure("the items cannot be added")
    return as_uint(sum(items)) if items and isinstance(items[0], Unsigned) else as_int(sum(items))


def _position(pick: Callable[..., int], items: list[Any], wanted: Any) -> int:
    return pick((position for position, item in enumerate(items) if equal(item, wanted)), default=-1)


def _contains(items: list[Any], wanted: list[Any]) -> bool:
    return all(holds(items, one) for one in wanted)


def _slice(items: list[Any], start: int, end: int) -> list[Any]:
    if not 0 <= start <= end <= len(items):
        raise Failure("the slice is out of range")
    return items[start:end]


def _flatten(items: list[Any], depth: int = 1) -> list[Any]:
    flat = []
    for item in items:
        flat += _flatten(item, depth - 1) if depth > 0 and isinstance(item, list) else [item]
    return flat


def _range(count: int) -> list[int]:
    if count > _LONGEST_RANGE:
        raise Undecided
    return list(range(count))


def _distinct(items: list[Any]) -> list[Any]:
    return [item for position, item in enumerate(items) if not holds(items[:position], item)]


_TWO_LISTS = "(list(A), list(A)) -> bool"
OVERLOADS = [
    *library(
        "",
        *(
            (f"list({name}) . isSorted() -> bool", lambda items: items == in_order(items), _goes_through)
            for name in ORDERED
        ),
        *((f"list({name}) . min() -> {name}", partial(_extreme, 0), _goes_through) for name in ORDERED),
        *((f"list({name}) . max() -> {name}", partial(_extreme, -1), _goes_through) for name in ORDERED),
        *((f"list({name}) . sum() -> {name}", _sum, _goes_through) for name in ("int", "uint", "double", "duration")),
        ("list(A) . indexOf(A) -> int", partial(_position, min), _goes_through),
        ("list(A) . lastIndexOf(A) -> int", partial(_position, max), _goes_through),
    ),
    *library(
        "sets",
        (f"sets.contains{_TWO_LISTS}", _contains, partial(_pairs, 1)),
        (f"sets.equivalent{_TWO_LISTS}", lambda a, b: _contains(a, b) and _contains(b, a), partial(_pairs, 2)),
        (f"sets.intersects{_TWO_LISTS}", lambda a, b: any(holds(a, item) for item in b), partial(_pairs, 1)),
    ),
    *library(
        "list extensions",
        (
            "list(A) . slice(int, int) -> list(A)",
            _slice,
            lambda items, start, end: _makes((_written(end, items.size) - _written(start, 0)) % 2**64),
        ),
        ("list(list(A)) . flatten() -> list(A)", _flatten, lambda items: _makes(items.size)),
        (
            "list(dyn) . flatten(int) -> list(dyn)",
            _flatten,
            lambda a, depth: _makes(a.size, _written(depth, UNBOUNDED)),
        ),
        ("lists.range(int) -> list(int)", _range, lambda count: _makes(_written(count, UNBOUNDED))),
        ("list(A) . reverse() -> list(A)", lambda items: items[::-1], lambda items: _makes(items.size)),
        ("list(A) . distinct() -> list(A)", _distinct, lambda items: _makes(items.size**2, 2)),
        *((f"list({name}) . sort() -> list({name})", in_order, sorts) for name in ORDERED),
    ),
]

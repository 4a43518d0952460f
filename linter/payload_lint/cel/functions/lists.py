"""Lists and sets."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from payload_lint.cel.functions.operators import ORDERED
from payload_lint.cel.functions.overload import (
    CALL_COST,
    NEW_LIST_COST,
    STANDARD,
    UINT64_VALUES,
    UNBOUNDED,
    Argument,
    Estimate,
    library,
    reading_cost,
    scaled,
)
from payload_lint.cel.values import (
    UNKNOWN,
    Failure,
    Opaque,
    OpenList,
    Undecided,
    Unsigned,
    as_int,
    as_uint,
    equal,
    holds,
    type_name,
)

_ZEROS = {"int": 0, "uint": Unsigned(0), "double": 0.0, "duration": Opaque("duration", 0)}
_LONGEST_RANGE = 100_000
_COMPARISON_COST = 2
_TEXT_COMPARISON_COST = 2.1


def _traversal_cost(items: Argument, *_: Argument) -> Estimate:
    """One for each item, and more for an item that is a text. A value of unknown type is taken for a text."""
    if not items.type.parameters:
        return Estimate(reading_cost(items.size))
    cost_per_item = 1
    if _holds_texts(items):
        cost_per_item += reading_cost(items.item_size)
    return Estimate(items.size * cost_per_item)


def _holds_texts(items: Argument) -> bool:
    return any(item.name in ("string", "bytes") for item in items.type.parameters[:1])


def _all_pairs_cost(first: Argument, second: Argument, passes: int = 1) -> Estimate:
    return Estimate(first.size * second.size * passes + CALL_COST)


def _new_list_cost(size: int, cost_per_item: float = 1) -> Estimate:
    return Estimate(scaled(min(size, UNBOUNDED), cost_per_item) + CALL_COST + NEW_LIST_COST, size)


def _literal_or(number: Argument, otherwise: int) -> int:
    """The value of an integer argument if it is written out, and at least zero."""
    return max(number.literal, 0) if type(number.literal) is int else otherwise


def sort_cost(items: Argument) -> Estimate:
    """The server reckons that every item is compared with every other."""
    return _new_list_cost(items.size**2, _TEXT_COMPARISON_COST if _holds_texts(items) else _COMPARISON_COST)


def _distinct_cost(items: Argument) -> Estimate:
    return _new_list_cost(items.size**2, _COMPARISON_COST)


def _same_size_cost(items: Argument) -> Estimate:
    return _new_list_cost(items.size)


def _slice_cost(items: Argument, start: Argument, end: Argument) -> Estimate:
    size = _literal_or(end, items.size) - _literal_or(start, 0)
    return _new_list_cost(size % UINT64_VALUES)


def _deep_flatten_cost(items: Argument, depth: Argument) -> Estimate:
    return _new_list_cost(items.size, cost_per_item=_literal_or(depth, UNBOUNDED))


def _range_cost(count: Argument) -> Estimate:
    return _new_list_cost(_literal_or(count, UNBOUNDED))


def in_order(items: list[Any]) -> list[Any]:
    kinds = {type_name(item) for item in items}
    are_numbers = kinds <= {"int", "uint", "double"}
    are_of_one_ordered_type = len(kinds) == 1 and kinds <= set(ORDERED)
    if not are_numbers and not are_of_one_ordered_type:
        raise Failure("the items cannot be compared")
    return sorted(items)


def _sorted_item(position: int, items: list[Any]) -> Any:
    if not items:
        raise Failure("the list is empty")
    return in_order(items)[position]


def _is_sorted(items: list[Any]) -> bool:
    return items == in_order(items)


def _sum(zero: Any, items: list[Any]) -> Any:
    """`zero` is the sum of an empty list, which has the type of the list's items."""
    if not items:
        return zero
    kinds = {type_name(item) for item in items}
    if kinds == {"duration"}:
        return Opaque("duration", as_int(sum(item.content for item in items)))
    if kinds == {"double"}:
        return reduce(operator.add, items)  # sum() rounds otherwise from Python 3.12
    if kinds == {"uint"}:
        return as_uint(sum(items))
    if kinds == {"int"}:
        return as_int(sum(items))
    raise Failure("the items cannot be added")


def _position(pick: Callable[..., int], items: list[Any], wanted: Any) -> int:
    return pick((position for position, item in enumerate(items) if equal(item, wanted)), default=-1)


def _contains(items: list[Any], wanted: list[Any]) -> bool:
    return all(holds(items, one) for one in wanted)


def _are_equivalent(first: list[Any], second: list[Any]) -> bool:
    return _contains(first, second) and _contains(second, first)


def _intersect(first: list[Any], second: list[Any]) -> bool:
    return any(holds(first, item) for item in second)


def _slice(items: list[Any], start: int, end: int) -> list[Any]:
    if not 0 <= start <= end <= len(items):
        raise Failure("the slice is out of range")
    return items[start:end]


def _flatten(items: list[Any], depth: int = 1) -> list[Any]:
    flat = []
    for item in items:
        if depth > 0 and (item is UNKNOWN or isinstance(item, OpenList)):
            raise Undecided
        if depth > 0 and isinstance(item, list):
            flat += _flatten(item, depth - 1)
        else:
            flat.append(item)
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
        STANDARD,
        *((f"list({name}) . isSorted() -> bool", _is_sorted, _traversal_cost) for name in ORDERED),
        *((f"list({name}) . min() -> {name}", partial(_sorted_item, 0), _traversal_cost) for name in ORDERED),
        *((f"list({name}) . max() -> {name}", partial(_sorted_item, -1), _traversal_cost) for name in ORDERED),
        *((f"list({name}) . sum() -> {name}", partial(_sum, zero), _traversal_cost) for name, zero in _ZEROS.items()),
        ("list(A) . indexOf(A) -> int", partial(_position, min), _traversal_cost),
        ("list(A) . lastIndexOf(A) -> int", partial(_position, max), _traversal_cost),
    ),
    *library(
        "sets",
        (f"sets.contains{_TWO_LISTS}", _contains, _all_pairs_cost),
        (f"sets.equivalent{_TWO_LISTS}", _are_equivalent, partial(_all_pairs_cost, passes=2)),
        (f"sets.intersects{_TWO_LISTS}", _intersect, _all_pairs_cost),
    ),
    *library(
        "list extensions",
        ("list(A) . slice(int, int) -> list(A)", _slice, _slice_cost),
        ("list(list(A)) . flatten() -> list(A)", _flatten, _same_size_cost),
        ("list(dyn) . flatten(int) -> list(dyn)", _flatten, _deep_flatten_cost),
        ("lists.range(int) -> list(int)", _range, _range_cost),
        ("list(A) . reverse() -> list(A)", lambda items: items[::-1], _same_size_cost),
        ("list(A) . distinct() -> list(A)", _distinct, _distinct_cost),
        *((f"list({name}) . sort() -> list({name})", in_order, sort_cost) for name in ORDERED),
    ),
]

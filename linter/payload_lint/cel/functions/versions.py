"""Quantities and semantic versions, which share their comparisons."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from payload_lint.cel.functions.addresses import parses
from payload_lint.cel.functions.overload import Row, library, scan_cost
from payload_lint.cel.values import Failure, Opaque, Undecided
from payload_lint.util.quantities import amount_of, is_held_as_integer, is_quantity
from payload_lint.util.versions import normalized, parse_version


class _Integer(Fraction):
    """An amount that Go holds as an integer. Other amounts are no integers to it, even if they are whole numbers."""


def _quantity(text: str) -> Opaque:
    """Go rounds up to billionths."""
    if not is_quantity(text):
        raise Failure(f'"{text}" is not a quantity')
    amount = amount_of(text)
    if amount is None or (text.endswith("i") and abs(amount) >= 2**63):
        raise Undecided
    if is_held_as_integer(text):
        return Opaque("Quantity", _Integer(amount))
    billionths = math.ceil(abs(amount) * 10**9)
    return Opaque("Quantity", Fraction(billionths if amount > 0 else -billionths, 10**9))


def _is_integer(quantity: Opaque) -> bool:
    return isinstance(quantity.content, _Integer) and -(2**63) <= quantity.content < 2**63


def _as_integer(quantity: Opaque) -> int:
    if not _is_integer(quantity):
        raise Failure("the quantity is not an integer")
    return int(quantity.content)


def _add(sign: int, quantity: Opaque, other: Opaque | int) -> Opaque:
    amount = other.content if isinstance(other, Opaque) else _Integer(other)
    total = quantity.content + sign * amount
    terms = [term for term in (quantity.content, amount) if term] or [quantity.content]
    are_integers = all(isinstance(term, _Integer) for term in terms)
    return Opaque("Quantity", _Integer(total) if are_integers else total)


def _semver(text: str, normalize: bool = False) -> Opaque:
    if normalize:
        text = normalized(text)
    version = parse_version(text)
    if version is None:
        raise Failure(f'"{text}" is not a semantic version')
    return Opaque("Semver", version)


def _compare(first: Any, second: Any) -> int:
    if first == second:
        return 0
    return 1 if first > second else -1


def _comparisons(name: str) -> Iterator[Row]:
    yield f"{name} . isGreaterThan({name}) -> bool", lambda first, second: first > second
    yield f"{name} . isLessThan({name}) -> bool", lambda first, second: first < second
    yield f"{name} . compareTo({name}) -> int", _compare


OVERLOADS = [
    *library(
        "quantity",
        ("quantity(string) -> Quantity", _quantity, scan_cost),
        ("isQuantity(string) -> bool", is_quantity, scan_cost),
        ("sign(Quantity) -> int", lambda quantity: _compare(quantity.content, 0)),
        ("Quantity . isInteger() -> bool", _is_integer),
        ("Quantity . asInteger() -> int", _as_integer),
        (
            "Quantity . asApproximateFloat() -> double",
            lambda quantity: float(max(-1e308, min(quantity.content, 1e308))),
        ),
        *((f"Quantity . add({name}) -> Quantity", partial(_add, 1)) for name in ("Quantity", "int")),
        *((f"Quantity . sub({name}) -> Quantity", partial(_add, -1)) for name in ("Quantity", "int")),
        *_comparisons("Quantity"),
    ),
    *library(
        "semver",
        *((f"semver(string{more}) -> Semver", _semver, scan_cost) for more in ("", ", bool")),
        *((f"isSemver(string{more}) -> bool", partial(parses, _semver), scan_cost) for more in ("", ", bool")),
        ("Semver . major() -> int", lambda version: version.content.major),
        ("Semver . minor() -> int", lambda version: version.content.minor),
        ("Semver . patch() -> int", lambda version: version.content.patch),
        *_comparisons("Semver"),
    ),
]

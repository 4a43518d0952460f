"""Quantities and semantic versions, which share their comparisons."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from payload_lint.cel.functions.addresses import parses
from payload_lint.cel.functions.overload import Row, library, scans
from payload_lint.cel.values import Failure, Opaque, Undecided, as_int
from payload_lint.util.quantities import amount_of, is_quantity

_NUMBER = "(0|[1-9][0-9]{0,18})"
_SEMVER = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-([\w-]+(?:\.[\w-]+)*))?(?:\+[\w-]+(?:\.[\w-]+)*)?", re.ASCII)


def _quantity(text: str) -> Opaque:
    if not is_quantity(text):
        raise Failure(f'"{text}" is not a quantity')
    amount = amount_of(text)
    if amount is None:
        raise Undecided
    return Opaque("Quantity", amount)


def _is_integer(quantity: Opaque) -> bool:
    return bool(quantity.content.denominator == 1 and abs(quantity.content) < 2**63)


def _as_integer(quantity: Opaque) -> int:
    if not _is_integer(quantity):
        raise Failure("the quantity is not an integer")
    return as_int(int(quantity.content))


def _add(sign: int, quantity: Opaque, other: Opaque | int) -> Opaque:
    amount = other.content if isinstance(other, Opaque) else other
    return Opaque("Quantity", quantity.content + sign * amount)


def _semver(text: str, normalize: bool = False) -> Opaque:
    """A release comes after its pre-releases, whose parts are numbers before words."""
    if normalize:
        numbers, rest = re.match(r"v?([0-9.]*)(.*)", text, re.DOTALL).groups()  # type: ignore[union-attr]
        parts = [re.sub("^0+(?=[0-9])", "", part) for part in numbers.split(".")]
        text = ".".join(parts if rest else [*parts, "0", "0"][: max(3, len(parts))]) + rest
    match = _SEMVER.fullmatch(text)
    labels = match[4].split(".") if match and match[4] else []
    if not match or "_" in text or any(re.fullmatch("0[0-9]+", label) for label in labels):
        raise Failure(f'"{text}" is not a semantic version')
    ranks = tuple((0, len(label), label) if label.isdigit() else (1, 0, label) for label in labels)
    return Opaque("Semver", (int(match[1]), int(match[2]), int(match[3]), not labels, ranks))


def _compare(first: Any, second: Any) -> int:
    return int(first > second) - int(first < second)


def _comparisons(name: str) -> Iterator[Row]:
    yield f"{name} . isGreaterThan({name}) -> bool", lambda first, second: first > second
    yield f"{name} . isLessThan({name}) -> bool", lambda first, second: first < second
    yield f"{name} . compareTo({name}) -> int", _compare


OVERLOADS = [
    *library(
        "quantity",
        ("quantity(string) -> Quantity", _quantity, scans),
        ("isQuantity(string) -> bool", partial(parses, _quantity), scans),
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
        *((f"semver(string{more}) -> Semver", _semver, scans) for more in ("", ", bool")),
        *((f"isSemver(string{more}) -> bool", partial(parses, _semver), scans) for more in ("", ", bool")),
        ("Semver . major() -> int", lambda version: version.content[0]),
        ("Semver . minor() -> int", lambda version: version.content[1]),
        ("Semver . patch() -> int", lambda version: version.content[2]),
        *_comparisons("Semver"),
    ),
]

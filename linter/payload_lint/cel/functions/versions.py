"""Quantities and semantic versions, which share their comparisons."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from payload_lint.cel.functions.addresses import parses
from payload_lint.cel.functions.overload import Row, library, scan_cost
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


class _Version(NamedTuple):
    """The fields are in the order in which versions compare. A release comes after its pre-releases."""

    major: int
    minor: int
    patch: int
    is_release: bool
    label_ranks: tuple[tuple[int, int, str], ...]


def _semver(text: str, normalize: bool = False) -> Opaque:
    if normalize:
        text = _normalized(text)
    match = _SEMVER.fullmatch(text)
    labels = match[4].split(".") if match and match[4] else []
    has_leading_zero = any(re.fullmatch("0[0-9]+", label) for label in labels)
    if not match or "_" in text or has_leading_zero:
        raise Failure(f'"{text}" is not a semantic version')
    major, minor, patch = map(int, match.group(1, 2, 3))
    return Opaque("Semver", _Version(major, minor, patch, not labels, tuple(map(_label_rank, labels))))


def _normalized(text: str) -> str:
    """Without a leading `v` or leading zeros; and with all three numbers, unless something follows them."""
    text = text.removeprefix("v")
    rest = text.lstrip("0123456789.")
    numbers = [re.sub("^0+(?=[0-9])", "", number) for number in text.removesuffix(rest).split(".")]
    while len(numbers) < 3 and not rest:
        numbers.append("0")
    return ".".join(numbers) + rest


def _label_rank(label: str) -> tuple[int, int, str]:
    """Numbers come before words, and compare by value."""
    if label.isdigit():
        return 0, len(label), label
    return 1, 0, label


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
        ("isQuantity(string) -> bool", partial(parses, _quantity), scan_cost),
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

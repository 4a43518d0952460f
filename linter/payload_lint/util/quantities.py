"""Kubernetes' quantities, such as `50Mi` and `10m`."""

import re
from fractions import Fraction

_QUANTITY = re.compile(
    r"(?P<sign>[-+]?)(?P<whole>[0-9]*+)(?:\.(?P<fraction>[0-9]*+))?"
    r"(?:(?P<binary>[KMGTPE])i|(?P<decimal>[numkMGTPE])|[eE](?P<exponent>[-+]?[0-9]++))?"
)
_POWERS_OF_TEN = {"n": -9, "u": -6, "m": -3, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_POWERS_OF_1024 = {"K": 1, "M": 2, "G": 3, "T": 4, "P": 5, "E": 6}
_LONGEST_QUANTITY = 60
_LONGEST_EXPONENT = 3


def is_quantity(text: str) -> bool:
    return text != "" and _QUANTITY.fullmatch(text) is not None


def amount_of(value: object) -> Fraction | None:
    """The amount of a quantity, which may be written as a number.

    None if the value is no quantity, has no digits, or is too extreme to work out. Go's decoder trims blanks.
    """
    text = str(value).strip()
    match = _QUANTITY.fullmatch(text)
    if not match or len(text) > _LONGEST_QUANTITY:
        return None
    sign, whole, fraction, binary, decimal, exponent = match.groups("")
    if not (whole or fraction) or len(exponent) > _LONGEST_EXPONENT:
        return None
    power_of_ten = exponent or _POWERS_OF_TEN.get(decimal, 0)
    scale: int = 1024 ** _POWERS_OF_1024.get(binary, 0)
    return Fraction(f"{sign}{whole or 0}.{fraction or 0}e{power_of_ten}") * scale


def is_held_as_integer(text: str) -> bool:
    """Whether Go keeps a quantity as a whole number and a power of ten, as it does `1.5k` but not `1.0` or `1000m`.

    It also gives up on a number whose digits and suffix might not fit into 64 bits.
    """
    match = _QUANTITY.fullmatch(text)
    if not match:
        return False
    _, whole, fraction, binary, decimal, exponent = match.groups("")
    digits = len(whole.lstrip("0") or "0") + len(fraction)
    if binary:
        return not fraction and digits + 3 * _POWERS_OF_1024[binary] <= 14
    return digits <= 18 and int(exponent or _POWERS_OF_TEN.get(decimal, 0)) >= len(fraction)


def is_canonical(text: str) -> bool:
    """Whether the server surely spells a quantity as it is written. It takes the greatest suffix that fits."""
    match = re.fullmatch(r"([1-9][0-9]{0,8})(?:([KMGT]i)|[mkMGT])?", text)
    if not match:
        return text == "0"
    return int(match[1]) % (1024 if match[2] else 1000) != 0

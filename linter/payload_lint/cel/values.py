"""The values that expressions work on. Most are Python's own."""

from typing import Any, NamedTuple


class Failure(Exception):
    """An expression has no value. If that is because a field is absent, `missing` is its name."""

    def __init__(self, message: str, missing: str = "") -> None:
        super().__init__(message)
        self.missing = missing


class Undecided(Exception):
    """The value depends on something that we do not know, or takes more work than we will do."""


class Unsigned(int):
    """A uint."""


class Unordered(list[Any]):
    """A list that its schema makes a set or a map, and that equals the same items in any order."""


class Partial(dict[str, Any]):
    """An object of which the fields that it lacks are unknown, and not absent."""


class Optional(NamedTuple):
    has_value: bool
    value: Any = None


class Opaque(NamedTuple):
    """A value of a type such as duration, quantity or IP. Two values of one type compare as their contents do."""

    type: str
    content: Any


NONE = Optional(False)
UNKNOWN = Opaque("unknown", None)
_NAMES = {bool: "bool", int: "int", Unsigned: "uint", float: "double", str: "string", bytes: "bytes"}
_NAMES |= {list: "list", Unordered: "list", dict: "map", Partial: "map", type(None): "null", Optional: "optional"}
# The names that stand for types in an expression, each with what `type()` gives for a value of that type.
TYPE_NAMES = {name: name for name in ("bool", "int", "uint", "double", "string", "bytes", "list", "map", "type")}
TYPE_NAMES |= {"null_type": "null", "optional_type": "optional", "net.IP": "IP", "net.CIDR": "CIDR"}
TYPE_NAMES |= {"google.protobuf.Duration": "duration", "google.protobuf.Timestamp": "timestamp"}
_NUMBERS = ("int", "uint", "double")


def type_name(value: Any) -> str:
    return value.type if isinstance(value, Opaque) else _NAMES[type(value)]


def known(value: Any) -> Any:
    if value is UNKNOWN:
        raise Undecided
    return value


def equal(first: Any, second: Any) -> bool:
    """Numbers compare by value, whatever their types."""
    kind, other = type_name(known(first)), type_name(known(second))
    if kind != other:
        return kind in _NUMBERS and other in _NUMBERS and bool(first == second)
    if isinstance(first, Partial) or isinstance(second, Partial):
        raise Undecided
    if kind == "map":
        return first.keys() == second.keys() and all(equal(value, second[key]) for key, value in first.items())
    if isinstance(first, Unordered):
        return len(first) == len(second) and all(holds(second, item) for item in first)
    if kind in ("list", "optional"):
        return len(first) == len(second) and all(map(equal, first, second))
    return bool(first == second)


def holds(items: list[Any], wanted: Any) -> bool:
    return any(equal(wanted, item) for item in items)


def as_int(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise Failure("integer overflow")
    return int(number)


def as_uint(number: int) -> Unsigned:
    if not 0 <= number < 2**64:
        raise Failure("unsigned integer overflow")
    return Unsigned(number)

"""The values that expressions work on. Most are Python's own."""

from collections.abc import Callable, Iterable
from functools import partial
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
    """A list that its schema makes a set, or with `keys` a map. It equals the same items in any order."""

    def __init__(self, items: Iterable[Any], keys: tuple[str, ...] = ()) -> None:
        super().__init__(items)
        self.keys = keys

    def key_of(self, item: Any) -> tuple[Any, ...]:
        """What tells an item from the others. The server's sets do not work for other types than these."""
        is_in_map = self.keys and isinstance(item, dict)
        key = tuple(item.get(name) for name in self.keys) if is_in_map else (item,)
        if any(type_name(part) not in ("string", "int", "bool", "null") for part in key):
            raise Undecided
        return key


class Partial(dict[str, Any]):
    """A mapping that may have more entries than these: under any key, or only under its `unknown_keys`."""

    def __init__(self, entries: dict[str, Any], unknown_keys: frozenset[str] | None = None) -> None:
        super().__init__(entries)
        self.unknown_keys = unknown_keys


class OpenList(list[Any]):
    """A list that may have more items than these, at any position."""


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
_NAMES |= {list: "list", Unordered: "list", OpenList: "list", dict: "map", Partial: "map"}
_NAMES |= {type(None): "null", Optional: "optional"}
# The names that stand for types in an expression, each with what `type()` gives for a value of that type.
TYPE_NAMES = {name: name for name in ("bool", "int", "uint", "double", "string", "bytes", "list", "map", "type")}
TYPE_NAMES |= {"null_type": "null", "optional_type": "optional", "net.IP": "IP", "net.CIDR": "CIDR"}
TYPE_NAMES |= {"google.protobuf.Duration": "duration", "google.protobuf.Timestamp": "timestamp"}
_NUMBERS = ("int", "uint", "double")


def type_name(value: Any) -> str:
    return value.type if isinstance(known(value), Opaque) else _NAMES[type(value)]


def known(value: Any) -> Any:
    """A value that is worked out ahead of its use, as a policy's variable is, fails only once it is used."""
    if value is UNKNOWN:
        raise Undecided
    if isinstance(value, Failure):
        raise value
    return value


def has_key(holder: dict[Any, Any], key: Any) -> bool:
    if isinstance(key, list | dict):
        raise Failure(f"a {type_name(key)} cannot be a key")
    if key in holder:
        return True
    if isinstance(holder, Partial) and (holder.unknown_keys is None or key in holder.unknown_keys):
        raise Undecided
    return False


def short_circuit(deciding: bool, tests: Iterable[Callable[[], bool]]) -> bool:
    """`||` if `deciding` is true, and `&&` if it is false.

    One test that gives the deciding value is enough, even if others fail. Without such a test, the result is undecided
    if any test is undecided, and otherwise a failure if any test fails.
    """
    problem: Exception | None = None
    for test in tests:
        try:
            if test() == deciding:
                return deciding
        except Failure as failure:
            problem = problem or failure
        except Undecided as undecided:
            problem = undecided
    if problem:
        raise problem
    return not deciding


def comparable(first: Any, second: Any) -> tuple[Any, Any]:
    """An integer is rounded to a double before it is compared with one."""
    if isinstance(first, float) or isinstance(second, float):
        return float(first), float(second)
    return first, second


def equal(first: Any, second: Any) -> bool:
    """Numbers compare by value, whatever their types. One known difference is enough, whatever else is unknown."""
    kind, other = type_name(first), type_name(second)
    if kind in _NUMBERS and other in _NUMBERS:
        first, second = comparable(first, second)
    elif kind != other:
        return False
    if kind == "map":
        return _maps_equal(first, second)
    if isinstance(first, OpenList) or isinstance(second, OpenList):
        raise Undecided
    if kind in ("list", "optional") and len(first) != len(second):
        return False
    if isinstance(first, Unordered):
        by_key = {first.key_of(item): item for item in first}
        first = [by_key.get(first.key_of(item)) for item in second]
    if kind in ("list", "optional"):
        return short_circuit(False, (partial(equal, *pair) for pair in zip(first, second, strict=True)))
    return bool(first == second)


def _maps_equal(first: dict[Any, Any], second: dict[Any, Any]) -> bool:
    def agree_on(key: Any) -> bool:
        return has_key(first, key) and has_key(second, key) and equal(first[key], second[key])

    agree = short_circuit(False, (partial(agree_on, key) for key in first | second))
    if agree and (isinstance(first, Partial) or isinstance(second, Partial)):
        raise Undecided
    return agree


def holds(items: list[Any], wanted: Any) -> bool:
    is_held = short_circuit(True, (partial(equal, wanted, item) for item in items))
    if not is_held and isinstance(items, OpenList):
        raise Undecided
    return is_held


def as_int(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise Failure("integer overflow")
    return int(number)


def as_uint(number: int) -> Unsigned:
    if not 0 <= number < 2**64:
        raise Failure("unsigned integer overflow")
    return Unsigned(number)

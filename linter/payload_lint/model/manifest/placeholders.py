"""Finds what an operand leaves for its operator's code to fill in, and gives each such value the unknown type."""

import re
from functools import cache
from typing import Any

from payload_lint.read.templates.unknowns import MORE, UnknownValue, has_stand_in, is_unknown
from payload_lint.release.facts import Release

# The places of a spec that may be left empty: the object's own, and that of its pods.
_SPECS = (("spec",), ("spec", "template"), ("spec", "template", "spec"))


def with_unknowns(value: Any, release: Release) -> Any:
    """A decoded value with its stand-ins and marker words typed. A mapping that has an unknown key is open.

    Decoded values are shared, so a part that changes is copied, and any other stays the same object.
    """
    if type(value) is str:
        is_replaced = has_stand_in(value) or _marker_words(release).fullmatch(value)
        return UnknownValue(value) if is_replaced else value
    if type(value) is list:
        items = [with_unknowns(item, release) for item in value]
        return value if _are_same_objects(items, value) else items
    if type(value) is not dict:
        return value
    mapping = {_typed_key(key): with_unknowns(item, release) for key, item in value.items()}
    if any(map(is_unknown, mapping)):
        return {**mapping, MORE: MORE}
    return value if _are_same_objects(mapping.values(), value.values()) else mapping


def _typed_key(key: str) -> str:
    return UnknownValue(key) if has_stand_in(key) else key


def with_stub_unknown(body: dict[str, Any], release: Release) -> dict[str, Any]:
    """An object whose spec has no value in it is a stub, and the operator sets that spec."""
    if body.get("kind") in release.names("operands/meant_to_be_empty"):
        return body
    for path in _SPECS:
        body = _unknown_if_empty(body, path)
    return body


def _unknown_if_empty(holder: Any, path: tuple[str, ...]) -> Any:
    if not path:
        return MORE if _is_empty(holder) else holder
    if type(holder) is not dict or path[0] not in holder:
        return holder
    return {**holder, path[0]: _unknown_if_empty(holder[path[0]], path[1:])}


def _is_empty(value: Any) -> bool:
    """Go writes an empty struct with all of its fields, each one empty."""
    if type(value) is dict:
        return all(map(_is_empty, value.values()))
    return value is None


def _are_same_objects(first: Any, second: Any) -> bool:
    return all(one is other for one, other in zip(first, second, strict=True))


@cache
def _marker_words(release: Release) -> re.Pattern[str]:
    return re.compile("|".join(release.names("operands/replaced_words")))

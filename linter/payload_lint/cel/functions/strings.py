"""Strings, regular expressions, and Kubernetes' named formats."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from payload_lint.cel.functions.overload import (
    STANDARD,
    UINT64_VALUES,
    Argument,
    Estimate,
    copy_cost,
    library,
    reading_cost,
    scaled,
    scan_cost,
)
from payload_lint.cel.values import NONE, UNKNOWN, Failure, Opaque, Optional, Undecided, type_name
from payload_lint.util.go_formats import NAME_FORMATS, TEXT_FORMATS
from payload_lint.util.go_regex import compiled_regex

CLAUSE = re.compile(r"%(?:%|(?:\.[0-9]+)?(.?))", re.DOTALL)
_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
_UPPER = {lower: upper for upper, lower in _LOWER.items()}
_QUOTED = {ord(character): f"\\{letter}" for letter, character in zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True)}
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_LONGEST_RESULT = 3 << 20
_COST_PER_PATTERN_CHARACTER = 0.25
_NAMED_FORMAT_PATTERN_COST = 32  # the server reckons with a pattern of 128 characters
_FORMATS: dict[str, Callable[[str], object]] = {
    **NAME_FORMATS,
    **{name: TEXT_FORMATS[name] for name in ("uri", "uuid", "byte", "date", "datetime")},
}


def _regex(pattern: str) -> Any:
    compiled = compiled_regex(pattern)
    if isinstance(compiled, str):
        raise Failure(f"the regular expression is not valid: {compiled}")
    return compiled


def _find_all(text: str, pattern: str, most: int = -1) -> list[str]:
    """Go passes over an empty match that comes straight after another match."""
    matches, end_of_last = [], -1
    for match in _regex(pattern).finditer(text):
        if match.end() != end_of_last:
            matches.append(match.group())
        end_of_last = match.end()
    return matches if most < 0 else matches[:most]


def _matches(text: str, pattern: str) -> bool:
    return _regex(pattern).search(text) is not None


def _find(text: str, pattern: str) -> str:
    return "".join(_find_all(text, pattern, most=1))


def _match_cost(text: Argument, pattern: Argument) -> Estimate:
    """The text counts as one character longer, so that an empty text is not free."""
    return Estimate(reading_cost(text.size + 1) * scaled(pattern.size, _COST_PER_PATTERN_CHARACTER))


def _find_cost(text: Argument, pattern: Argument, *_: Argument) -> Estimate:
    return _match_cost(text, pattern)._replace(size=text.size)


def _contains_cost(text: Argument, part: Argument) -> Estimate:
    return Estimate(reading_cost(text.size) * reading_cost(part.size))


def _prefix_or_suffix_cost(_: Argument, part: Argument) -> Estimate:
    return scan_cost(part)


def _check_positions(text: str, *positions: int) -> None:
    are_inside = all(0 <= position <= len(text) for position in positions)
    are_in_order = list(positions) == sorted(positions)
    if not are_inside or not are_in_order:
        raise Failure(f"index out of range: {positions[-1]}")


def _substring(text: str, start: int, end: int | None = None) -> str:
    if end is None:
        _check_positions(text, start)
    else:
        _check_positions(text, start, end)
    return text[start:end]


def _index(text: str, part: str, start: int = 0) -> int:
    if start < 0:
        raise Failure(f"index out of range: {start}")
    return text.find(part, start) if part else start


def _last_index(text: str, part: str, latest_start: int | None = None) -> int:
    if latest_start is None:
        return text.rfind(part)
    if latest_start < 0:
        raise Failure(f"index out of range: {latest_start}")
    if not part:
        return latest_start
    return text.rfind(part, 0, latest_start + len(part)) if latest_start < len(text) else -1


def _replace(text: str, old: str, new: str, most: int = -1) -> str:
    if text.count(old) * len(new) > _LONGEST_RESULT:
        raise Undecided
    return text.replace(old, new, most)


def _replace_cost(text: Argument, old: Argument, new: Argument, *_: Argument) -> Estimate:
    shortest = len(old.literal or "")  # of what is replaced; unless that is written out, it may be empty
    if not shortest:
        size = (text.size + 1) * new.size + text.size
    elif new.size <= shortest:
        size = text.size
    else:
        size = math.ceil(text.size / shortest) * new.size
    return Estimate(reading_cost(text.size, passes=2), size)


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    if not most:
        return []
    if separator:
        return text.split(separator, most - 1 if most > 0 else -1)
    if 0 < most < len(text):
        return [*text[: most - 1], text[most - 1 :]]
    return list(text)


def _split_cost(text: Argument, _: Argument, most: Argument | None = None) -> Estimate:
    most_parts = text.size
    if most and type(most.literal) is int:
        most_parts = most.literal % UINT64_VALUES
    return Estimate(reading_cost(text.size, passes=2), most_parts)


def _join(items: list[Any], separator: str = "") -> str:
    if not all(type_name(item) == "string" for item in items):
        raise Failure("join() takes strings")
    if len(items) * len(separator) + sum(map(len, items)) > _LONGEST_RESULT:
        raise Undecided
    return separator.join(items)


def _join_cost(items: Argument, separator: Argument | None = None) -> Estimate:
    size = items.size * items.item_size
    if separator:
        size += separator.size * max(items.size - 1, 0)
    return Estimate(reading_cost(min(size, UINT64_VALUES)), size)


def _format(text: str, values: list[Any]) -> str:
    """Only the plainest clauses are worked out."""
    remaining = values[::-1]

    def filled(clause: re.Match[str]) -> str:
        if clause[0] == "%%":
            return "%"
        value = remaining.pop() if remaining else UNKNOWN
        verb, kind = clause[1], type_name(value)
        if kind in ("int", "uint") and verb in ("b", "o", "d", "x", "X"):
            return format(value, verb)
        if kind in ("string", "int", "uint") and verb == "s":
            return str(value)
        if kind == "bool" and verb == "s":
            return str(value).lower()
        raise Undecided

    return CLAUSE.sub(filled, text)


def _quote_cost(text: Argument) -> Estimate:
    """Each character may need an escape, and two quotes are added."""
    return Estimate(reading_cost(text.size), 2 * text.size + 2)


def _validate_cost(_: Argument, text: Argument) -> Estimate:
    return Estimate(scaled(reading_cost(text.size), _NAMED_FORMAT_PATTERN_COST))


def _named_format(name: str) -> Optional:
    return Optional(True, Opaque("Format", name)) if name in _FORMATS else NONE


def _validate(format: Opaque, text: str) -> Optional:
    """The value of a failure is the server's own messages."""
    return NONE if _FORMATS[format.content](text) else Optional(True, UNKNOWN)


OVERLOADS = [
    *library(
        STANDARD,
        ("string . contains(string) -> bool", str.__contains__, _contains_cost),
        ("string . startsWith(string) -> bool", str.startswith, _prefix_or_suffix_cost),
        ("string . endsWith(string) -> bool", str.endswith, _prefix_or_suffix_cost),
        ("string . matches(string) -> bool", _matches, _match_cost),
        ("matches(string, string) -> bool", _matches),
        ("string . find(string) -> string", _find, _find_cost),
        ("string . findAll(string) -> list(string)", _find_all, _find_cost),
        ("string . findAll(string, int) -> list(string)", _find_all, _find_cost),
        ("string . charAt(int) -> string", lambda text, position: _substring(text, position)[:1]),
        *((f"string . indexOf(string{more}) -> int", _index, scan_cost) for more in ("", ", int")),
        *((f"string . lastIndexOf(string{more}) -> int", _last_index, scan_cost) for more in ("", ", int")),
        *((f"string . replace(string, string{more}) -> string", _replace, _replace_cost) for more in ("", ", int")),
        *((f"string . split(string{more}) -> list(string)", _split, _split_cost) for more in ("", ", int")),
        *((f"string . substring(int{more}) -> string", _substring, copy_cost) for more in ("", ", int")),
        *((f"list(string) . join({more}) -> string", _join, _join_cost) for more in ("", "string")),
        ("string . lowerAscii() -> string", lambda text: text.translate(_LOWER), copy_cost),
        ("string . upperAscii() -> string", lambda text: text.translate(_UPPER), copy_cost),
        ("string . trim() -> string", lambda text: text.strip(_SPACES), copy_cost),
    ),
    *library(
        "string formatting",
        ("string . format(list(dyn)) -> string", _format, scan_cost),
        ("strings.quote(string) -> string", lambda text: f'"{text.translate(_QUOTED)}"', _quote_cost),
    ),
    *library(
        "format",
        ("format.named(string) -> optional(Format)", _named_format),
        *((f"format.{name}() -> Format", partial(Opaque, "Format", name)) for name in _FORMATS),
        ("Format . validate(string) -> optional(list(string))", _validate, _validate_cost),
    ),
]

"""Strings, regular expressions, and Kubernetes' named formats."""

import json
import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from payload_lint.cel.functions.overload import Argument, Estimate, copies, library, scaled, scans
from payload_lint.cel.values import NONE, Failure, Opaque, Optional, Undecided, type_name
from payload_lint.util.go_formats import NAME_FORMATS, TEXT_FORMATS
from payload_lint.util.go_regex import compiled_regex

CLAUSE = re.compile(r"%(?:%|(?:\.[0-9]+)?(.?))", re.DOTALL)
_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
_UPPER = {lower: upper for upper, lower in _LOWER.items()}
_LONGEST_RESULT = 3 << 20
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
    found = [match.group() for match in _regex(pattern).finditer(text)]
    return found if most < 0 else found[:most]


def _matches(text: str, pattern: str) -> bool:
    return _regex(pattern).search(text) is not None


def _searches(text: Argument, pattern: Argument, *_: Argument) -> Estimate:
    return Estimate(scaled(text.size + 1) * scaled(pattern.size, 0.25), text.size)


def _within(text: str, *positions: int) -> None:
    if not all(0 <= position <= len(text) for position in positions) or list(positions) != sorted(positions):
        raise Failure(f"index out of range: {positions[-1]}")


def _substring(text: str, *bounds: int) -> str:
    _within(text, *bounds)
    return text[bounds[0] : bounds[1] if bounds[1:] else None]


def _index(text: str, part: str, start: int = 0) -> int:
    if start < 0:
        raise Failure(f"index out of range: {start}")
    return text.find(part, start)


def _last_index(text: str, part: str, *start: int) -> int:
    _within(text, *start)
    return text.rfind(part, 0, start[0] + len(part) if start else None)


def _replace(text: str, old: str, new: str, most: int = -1) -> str:
    if text.count(old) * len(new) > _LONGEST_RESULT:
        raise Undecided
    return text.replace(old, new, most)


def _replaces(text: Argument, old: Argument, new: Argument, *_: Argument) -> Estimate:
    shortest = len(old.literal or "")
    if not shortest:
        size = (text.size + 1) * new.size + text.size
    elif new.size <= shortest:
        size = text.size
    else:
        size = math.ceil(text.size / shortest) * new.size
    return Estimate(scaled(text.size, 0.2), size)


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    if not most:
        return []
    if separator:
        return text.split(separator, most - 1 if most > 0 else -1)
    return [*text[: most - 1], text[most - 1 :]] if 0 < most < len(text) else list(text)


def _splits(text: Argument, _: Argument, most: Argument | None = None) -> Estimate:
    is_limited = most is not None and type(most.literal) is int
    return Estimate(scaled(text.size, 0.2), most.literal % 2**64 if most and is_limited else text.size)


def _join(items: list[Any], separator: str = "") -> str:
    if not all(isinstance(item, str) for item in items):
        raise Failure("join() takes strings")
    if len(items) * len(separator) + sum(map(len, items)) > _LONGEST_RESULT:
        raise Undecided
    return separator.join(items)


def _joins(items: Argument, separator: Argument | None = None) -> Estimate:
    size = items.size * items.item_size
    if separator:
        size += separator.size * max(items.size - 1, 0)
    return Estimate(scaled(min(size, 2**64)), size)


def _format(text: str, values: list[Any]) -> str:
    """Only the plainest clauses are worked out."""
    remaining = values[::-1]

    def filled(clause: re.Match[str]) -> str:
        if clause[0] == "%%":
            return "%"
        if not remaining or (clause[1], type_name(remaining[-1])) not in (("s", "string"), ("s", "int"), ("d", "int")):
            raise Undecided
        return str(remaining.pop())

    return CLAUSE.sub(filled, text)


def _named_format(name: str) -> Optional:
    return Optional(True, Opaque("Format", name)) if name in _FORMATS else NONE


def _validate(format: Opaque, text: str) -> Optional:
    return NONE if _FORMATS[format.content](text) else Optional(True, [f"must be a valid {format.content}"])


OVERLOADS = [
    *library(
        "",
        ("string . contains(string) -> bool", str.__contains__, lambda a, b: Estimate(scaled(a.size) * scaled(b.size))),
        ("string . startsWith(string) -> bool", str.startswith, lambda _, part: scans(part)),
        ("string . endsWith(string) -> bool", str.endswith, lambda _, part: scans(part)),
        ("string . matches(string) -> bool", _matches, lambda *given: Estimate(_searches(*given).cost)),
        ("matches(string, string) -> bool", _matches),
        ("string . find(string) -> string", lambda *given: "".join(_find_all(*given)[:1]), _searches),
        ("string . findAll(string) -> list(string)", _find_all, _searches),
        ("string . findAll(string, int) -> list(string)", _find_all, _searches),
        ("string . charAt(int) -> string", lambda text, position: _substring(text, position)[:1]),
        *((f"string . indexOf(string{more}) -> int", _index, scans) for more in ("", ", int")),
        *((f"string . lastIndexOf(string{more}) -> int", _last_index, scans) for more in ("", ", int")),
        *((f"string . replace(string, string{more}) -> string", _replace, _replaces) for more in ("", ", int")),
        *((f"string . split(string{more}) -> list(string)", _split, _splits) for more in ("", ", int")),
        *((f"string . substring(int{more}) -> string", _substring, copies) for more in ("", ", int")),
        *((f"list(string) . join({more}) -> string", _join, _joins) for more in ("", "string")),
        ("string . lowerAscii() -> string", lambda text: text.translate(_LOWER), copies),
        ("string . upperAscii() -> string", lambda text: text.translate(_UPPER), copies),
        ("string . trim() -> string", str.strip, copies),
    ),
    *library(
        "string formatting",
        ("string . format(list(dyn)) -> string", _format, scans),
        (
            "strings.quote(string) -> string",
            partial(json.dumps, ensure_ascii=False),
            lambda text: Estimate(scaled(text.size), 2 * text.size + 2),
        ),
    ),
    *library(
        "format",
        ("format.named(string) -> optional(Format)", _named_format),
        *((f"format.{name}() -> Format", partial(Opaque, "Format", name)) for name in _FORMATS),
        (
            "Format . validate(string) -> optional(list(string))",
            _validate,
            lambda _, text: Estimate(scaled(scaled(text.size), 32)),
        ),
    ),
]

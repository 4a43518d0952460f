"""The words of a PromQL expression."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.read.templates.strings import STRING

_TOKEN = re.compile(
    rf"(?P<string>{STRING})|#[^\n]*+|(?P<duration>(?:[0-9]++(?:ms|[smhdwy]))++(?![\w]))"
    r"|(?P<number>\.?[0-9][\w.]*+)|(?P<name>[a-zA-Z_][\w:]*+)|(?P<sign>[=!]~|[=!<>]=|\S)"
)


class Token(NamedTuple):
    """`kind` is string, duration, number, name or sign. `within` is the innermost open bracket."""

    kind: str
    text: str
    start: int
    within: str


class Matcher(NamedTuple):
    label: str
    operator: str
    value: Token


def tokens(expression: str) -> list[Token]:
    scanned, brackets = [], [""]
    for match in _TOKEN.finditer(expression):
        if kind := match.lastgroup:
            if (text := match[0]) in (")", "]", "}") and len(brackets) > 1:
                brackets.pop()
            scanned.append(Token(kind, text, match.start(), brackets[-1]))
            if text in ("(", "[", "{"):
                brackets.append(text)
    return scanned


def matchers(words: list[Token]) -> Iterator[Matcher]:
    """The label matchers of all selectors."""
    for label, operator, value in zip(words, words[1:], words[2:], strict=False):
        if value.within == "{" and value.kind == "string" and operator.text in ("=", "!=", "=~", "!~"):
            yield Matcher(label.text, operator.text, value)

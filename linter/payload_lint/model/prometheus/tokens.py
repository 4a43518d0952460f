"""The words of a PromQL expression, and the Go string literals that it shares with templates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`"""
_TOKEN = re.compile(
    rf"(?P<string>{STRING})|#[^\n]*+|(?P<duration>(?:[0-9]++(?:ms|[smhdwy]))++(?![\w]))"
    r"|(?P<number>\.?[0-9][\w.]*+)|(?P<name>[a-zA-Z_][\w:]*+)|(?P<sign>[=!]~|[=!<>]=|\S)"
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|.)", re.DOTALL)
_PLAIN = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))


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
    found, brackets = [], [""]
    for match in _TOKEN.finditer(expression):
        if kind := match.lastgroup:
            if (text := match[0]) in (")", "]", "}") and len(brackets) > 1:
                brackets.pop()
            found.append(Token(kind, text, match.start(), brackets[-1]))
            if text in ("(", "[", "{"):
                brackets.append(text)
    return found


def matchers(words: list[Token]) -> Iterator[Matcher]:
    """The label matchers of all selectors."""
    for label, operator, value in zip(words, words[1:], words[2:], strict=False):
        if value.within == "{" and value.kind == "string" and operator.text in ("=", "!=", "=~", "!~"):
            yield Matcher(label.text, operator.text, value)


def unquoted(literal: str) -> str:
    """The value of a string literal. Raises ValueError for an escape that Go does not have."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if len(code) > 1:
            return chr(min(int(code, 8) if code[0].isdigit() else int(code[1:], 16), 0xD7FF))
        if code not in _PLAIN and code != literal[0]:
            raise ValueError(f"{match[0]} is not an escape; double the backslash, or put the string in backquotes")
        return _PLAIN.get(code, code)

    return literal[1:-1] if literal[0] == "`" else _ESCAPE.sub(character, literal[1:-1])

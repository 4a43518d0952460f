"""The words of an expression, and the values of its literals."""

import re
from typing import Any, NamedTuple

from payload_lint.cel.tree import CompileError
from payload_lint.cel.values import Unsigned

_RAW = r"""[bB]?[rR](?:'''.*?'''|\"\"\".*?\"\"\"|'[^'\r\n]*+'|"[^"\r\n]*+")"""
_QUOTED = (
    r"""[bB]?(?:'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|'(?:\\.|[^'\\\r\n])*+'|"(?:\\.|[^"\\\r\n])*+")"""
)
_TOKEN = re.compile(
    rf"(?:[ \t\r\n\f]++|//[^\n]*+)*+(?:(?P<string>{_RAW}|{_QUOTED})|(?P<name>[A-Za-z_][A-Za-z0-9_]*+)"
    r"|(?P<double>[0-9]*+\.[0-9]++(?:[eE][-+]?[0-9]++)?|[0-9]++[eE][-+]?[0-9]++)|(?P<int>(?:0x[0-9a-fA-F]++|[0-9]++)[uU]?)"
    r"|(?P<sign>&&|\|\||[<>=!]=|.)|(?P<end>\Z))",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\([xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|.)", re.DOTALL)
_ESCAPED = dict(zip("abfnrtv\\'\"`?", "\a\b\f\n\r\t\v\\'\"`?", strict=True))


class Token(NamedTuple):
    """`kind` is string, name, double, int, sign or end."""

    kind: str
    text: str
    offset: int


def tokens_of(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or "end"
        tokens.append(Token(kind, match[kind], match.start(kind)))
        if kind == "end":
            break
    return tokens


def number_of(token: Token, is_negative: bool) -> Any:
    sign = -1 if is_negative else 1
    if token.kind == "double":
        if float(token.text) == float("inf"):
            raise CompileError("the number is too large", token.offset)
        return sign * float(token.text)
    digits = token.text.rstrip("uU")
    value = int(digits, 16) if digits.startswith("0x") else int(digits.lstrip("0")[:30] or "0")
    is_unsigned = digits != token.text
    if is_unsigned and value < 2**64:
        return Unsigned(value)
    if is_unsigned or not -(2**63) <= sign * value < 2**63:
        raise CompileError("the number does not fit into 64 bits", token.offset)
    return sign * value


def string_of(token: Token) -> str | bytes:
    quoted = token.text.lstrip("bBrR")
    prefix = token.text[: -len(quoted)].lower()
    quotes = 3 if len(quoted) >= 6 and quoted[:3] in ("'''", '"""') else 1
    text = quoted[quotes:-quotes]
    if "b" in prefix:
        text = text.encode(errors="replace").decode("latin-1")
    if "r" not in prefix:
        text = _ESCAPE.sub(lambda match: _unescaped(match[1], "b" in prefix, token), text)
    return text.encode("latin-1") if "b" in prefix else text


def _unescaped(code: str, in_bytes: bool, token: Token) -> str:
    if code in _ESCAPED:
        return _ESCAPED[code]
    if len(code) > 1 and not (in_bytes and code[0] in "uU"):
        number = int(code, 8) if code[0].isdigit() else int(code[1:], 16)
        if number <= 0x10FFFF and not 0xD800 <= number <= 0xDFFF:
            return chr(number)
    raise CompileError(f"\\{code} is not an escape; double the backslash, or write a raw string, r'...'", token.offset)

"""Go's string literals, which templates and PromQL share."""

import re

STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`"""
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|.)", re.DOTALL)
_PLAIN = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))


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

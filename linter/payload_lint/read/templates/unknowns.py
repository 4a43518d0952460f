"""Stand-ins for the values that only an operator's code knows.

One is the name of its value between two rare brackets. That is a plain scalar wherever it stands in YAML, it equals
only itself, and it reads well in a message.
"""

import re
from typing import Any

_OPEN, _CLOSE = "\u2039", "\u203a"
_UNKNOWN = re.compile(f"{_OPEN}[^{_CLOSE}]*{_CLOSE}")


def stand_in(name: str) -> str:
    words = re.sub(r"[^\w.$-]+", " ", name).split()
    return _OPEN + "_".join(words) + _CLOSE


def is_unknown(value: Any) -> bool:
    """Whether a decoded value is a text with a stand-in in it."""
    return type(value) is str and _OPEN in value and _CLOSE in value


def without_unknowns(text: str) -> str:
    """The text with a digit for each stand-in, which fits into most languages."""
    return _UNKNOWN.sub("1", text)


def may_equal(first: str, second: str) -> bool:
    """Whether two texts can be the same once their values are known."""
    return first == second or _can_become(first, second) or _can_become(second, first)


def _can_become(text: str, other: str) -> bool:
    head, *rest = _UNKNOWN.split(text)
    return bool(rest) and other.startswith(head) and other.endswith(rest[-1])

"""Values that only an operator's code knows.

In a rendered template, such a value is a stand-in: its name between two rare brackets. That is a plain scalar wherever
it stands in YAML, and it reads well in a message. In a manifest, a text with a stand-in is an `UnknownValue`.
"""

import re
from typing import Any

_OPEN, _CLOSE = "\u2039", "\u203a"
STAND_IN = f"{_OPEN}[^{_OPEN}{_CLOSE}]*{_CLOSE}"
_STAND_IN = re.compile(STAND_IN)


class UnknownValue(str):
    """A value that is not known in full. Its text is what stands in its place, and two with one text are the same."""

    __slots__ = ()

    @property
    def written_parts(self) -> list[str]:
        """The texts before, between and after its stand-ins. A value that is replaced as a whole has two empty ones."""
        parts = _STAND_IN.split(self)
        return parts if len(parts) > 1 else ["", ""]

    @property
    def may_be_anything(self) -> bool:
        """Whether none of it is written out, so that it may also be a mapping or a list."""
        return not "".join(self.written_parts).strip()


def stand_in(name: str) -> str:
    words = re.sub(r"[^\w.$-]+", " ", name).split()
    return _OPEN + "_".join(words) + _CLOSE


# It stands for any number of further entries: as a key of a mapping, an item of a list, or a line of a text.
MORE = UnknownValue(stand_in("..."))


def has_stand_in(text: str) -> bool:
    return _STAND_IN.search(text) is not None


def is_unknown(value: Any) -> bool:
    return type(value) is UnknownValue


def ends_in_unknown(value: Any) -> bool:
    return type(value) is UnknownValue and not value.written_parts[-1].strip()


def is_open(value: Any) -> bool:
    """Whether a mapping or a list may have other entries than those that are written out."""
    if type(value) is dict:
        return MORE in value
    if type(value) is list:
        return any(map(is_unknown, value))
    return is_unknown(value)


def holds_unknown(value: Any) -> bool:
    """Whether anything at or below a value is unknown."""
    if type(value) is dict:
        return any(map(holds_unknown, value.values()))
    if type(value) is list:
        return any(map(holds_unknown, value))
    return is_unknown(value)


def without_unknowns(text: str) -> str:
    """The text with a digit for each stand-in, which fits into most languages."""
    return _STAND_IN.sub("1", text)

"""Semantic versions, and ranges of them as OLM reads `olm.skipRange`."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

_NUMBER = "(0|[1-9][0-9]{0,19})"
_SEMVER = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-([\w-]+(?:\.[\w-]+)*))?(?:\+[\w-]+(?:\.[\w-]+)*)?", re.ASCII)
_WILDCARD = re.compile(rf"{_NUMBER}\.(?:x|x\.x|{_NUMBER}\.x)")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "": operator.eq, "=": operator.eq, "==": operator.eq, "!": operator.ne, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


class Version(NamedTuple):
    """The fields are in the order in which versions compare. A release comes after its pre-releases."""

    major: int
    minor: int
    patch: int
    is_release: bool
    label_ranks: tuple[tuple[int, int, str], ...]


def parse_version(text: str) -> Version | None:
    """None unless the text is a semantic version to the letter."""
    match = _SEMVER.fullmatch(text)
    labels = match[4].split(".") if match and match[4] else []
    has_leading_zero = any(re.fullmatch("0[0-9]+", label) for label in labels)
    if not match or "_" in text or has_leading_zero:
        return None
    major, minor, patch = map(int, match.group(1, 2, 3))
    return Version(major, minor, patch, not labels, tuple(map(_label_rank, labels)))


def normalized(text: str) -> str:
    """Without a leading `v` or leading zeros; and with all three numbers, unless something follows them."""
    text = text.removeprefix("v")
    rest = text.lstrip("0123456789.")
    numbers = [re.sub("^0+(?=[0-9])", "", number) for number in text.removesuffix(rest).split(".")]
    while len(numbers) < 3 and not rest:
        numbers.append("0")
    return ".".join(numbers) + rest


def _label_rank(label: str) -> tuple[int, int, str]:
    """Numbers come before words, and compare by value."""
    if label.isdigit():
        return 0, len(label), label
    return 1, 0, label


class _Comparison(NamedTuple):
    """`bound` is a whole version, or the numbers before the `x` of one such as `1.2.x`."""

    compare: Callable[[Any, Any], bool]
    bound: tuple[object, ...]

    def holds(self, version: Version) -> bool:
        return self.compare(version[: len(self.bound)], self.bound)


class VersionRange:
    """Alternatives between `||`, each of which is some comparisons between blanks. Raises ValueError if malformed."""

    def __init__(self, text: str) -> None:
        joined = re.sub(r"(?<=[<>=]) +", "", text)
        words = [word for word in joined.split(" ") if len(word) > 1]  # OLM's parser skips a lone character
        self._alternatives: list[list[_Comparison]] = [[]]
        for word in words:
            if word == "||":
                self._alternatives.append([])
            else:
                self._alternatives[-1].append(_comparison(word))
        if not all(self._alternatives):
            raise ValueError("a comparison is missing")

    def __contains__(self, version: Version) -> bool:
        return any(all(one.holds(version) for one in comparisons) for comparisons in self._alternatives)


def _comparison(word: str) -> _Comparison:
    text = word.lstrip("<>=!")
    sign = word.removesuffix(text)
    if sign not in _COMPARISONS:
        raise ValueError(f'"{sign}" is not a comparison')
    wildcard = _WILDCARD.fullmatch(text)
    if wildcard:
        return _Comparison(_COMPARISONS[sign], tuple(int(number) for number in wildcard.groups() if number))
    version = parse_version(text)
    if version is None:
        raise ValueError(f'"{text}" is not a version such as 1.2.3')
    return _Comparison(_COMPARISONS[sign], version)

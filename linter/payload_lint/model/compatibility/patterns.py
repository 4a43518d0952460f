"""What a Go regular expression matches: how long such strings are, and some samples of them.

RE2 offers no parse tree, so this reads the structure itself, in one pass. It leaves characters and classes to RE2.
Flags and word boundaries are not followed, so callers check each sample against the pattern.
"""

import math
import random
import re
import string
from functools import lru_cache, reduce
from typing import NamedTuple

from payload_lint.util.go_regex import re2_error, re2_matches

_SAMPLE_COUNT = 60
_LONGEST_SAMPLE = 2000
_CHARACTERS = string.ascii_letters + string.digits + string.punctuation + " "
_TOKEN = re.compile(
    r"""
      (?P<no_text> \(\?[imsU-]*\) | \\[bB] )
    | (?P<open> \( (?: \?P?<\w+> | \?[imsU-]*: )? )
    | (?P<close> \) )
    | (?P<bar> \| )
    | (?P<start> \^ | \\A )
    | (?P<end> \$ | \\z )
    | (?P<repeat> (?: (?P<sign>[*+?]) | \{ (?P<least>[0-9]{1,4}) (?P<comma>,)? (?P<most>[0-9]{1,4})? \} ) \?? )
    | (?P<quoted> \\Q (?P<literal>.*?) (?: \\E | \Z ) )
    | (?P<character>
          \[ \^?+ \]?+ (?: \[:\^?\w+:\] | \\. | [^\]] )*+ \]
        | \\[pPx] \{ [^}]* \} | \\[pP]. | \\x.. | \\[0-7]{1,3} | \\. | .
      )
    """,
    re.VERBOSE | re.DOTALL,
)
_COUNTS_OF_SIGN = {"*": (0, math.inf), "+": (1, math.inf), "?": (0, 1)}
_MULTILINE_FLAG = re.compile(r"\(\?[isU]*m")


class _Part(NamedTuple):
    """What a part of a pattern matches. There are always _SAMPLE_COUNT samples, which need not differ."""

    shortest: float
    longest: float
    samples: list[str]
    anchors_start: bool = False
    anchors_end: bool = False


_EMPTY = _Part(0, 0, [""] * _SAMPLE_COUNT)
_Branches = list[list[_Part]]  # of one group: each of its alternatives, as a sequence of parts


def lengths(pattern: str) -> tuple[float, float]:
    """The least and the greatest length of a string in which the pattern is found."""
    whole = _read(pattern)
    if whole is None:
        return 0, math.inf
    if whole.anchors_start and whole.anchors_end and not _MULTILINE_FLAG.search(pattern):
        return whole.shortest, whole.longest
    return whole.shortest, math.inf


def samples(pattern: str) -> list[str]:
    """Strings that are likely to match, the shortest first. They are the same each time."""
    whole = _read(pattern)
    if whole is None or whole.shortest > _LONGEST_SAMPLE:
        return []
    return sorted(dict.fromkeys(whole.samples), key=len)


@lru_cache(maxsize=256)
def _read(pattern: str) -> _Part | None:
    """None if Go does not compile the pattern."""
    if re2_error(pattern):
        return None
    chance = random.Random(0)
    open_groups: list[_Branches] = [[[]]]
    for token in _TOKEN.finditer(pattern):
        sequence = open_groups[-1][-1]
        if token["open"]:
            open_groups.append([[]])
        elif token["bar"]:
            open_groups[-1].append([])
        elif token["close"] and len(open_groups) > 1:
            group = _any_of(open_groups.pop(), chance)
            open_groups[-1][-1].append(group)
        elif token["repeat"] and sequence:
            sequence[-1] = _repeated(sequence[-1], *_counts(token), chance)
        else:
            sequence += _parts_of(token, chance)
    return _any_of(open_groups[0], chance)


def _parts_of(token: re.Match[str], chance: random.Random) -> list[_Part]:
    if token["start"]:
        return [_EMPTY._replace(anchors_start=True)]
    if token["end"]:
        return [_EMPTY._replace(anchors_end=True)]
    if token["quoted"]:
        return [_Part(1, 1, [character] * _SAMPLE_COUNT) for character in token["literal"]]
    if token["character"]:
        return [_Part(1, 1, chance.choices(_characters_matching(token[0]), k=_SAMPLE_COUNT))]
    return [_EMPTY]


@lru_cache(maxsize=1024)
def _characters_matching(token: str) -> list[str]:
    """The printable ASCII characters that a character, an escape or a class matches."""
    if len(token) == 1 and token != ".":
        return [token]
    return [character for character in _CHARACTERS if re2_matches(token, character)] or [""]


def _counts(repeat: re.Match[str]) -> tuple[int, float]:
    if repeat["sign"]:
        return _COUNTS_OF_SIGN[repeat["sign"]]
    least = int(repeat["least"])
    if not repeat["comma"]:
        return least, least
    return least, int(repeat["most"]) if repeat["most"] else math.inf


def _repeated(part: _Part, least: int, most: float, chance: random.Random) -> _Part:
    """A sample has the least count, one or two more, or the greatest count if that is short enough."""
    longest = most * part.longest if most and part.longest else 0
    counts = [int(min(least + more, most)) for more in range(3)]
    if 0 < longest <= _LONGEST_SAMPLE:
        counts.append(int(most))
    samples = []
    for count in chance.choices(counts, k=_SAMPLE_COUNT):
        samples.append("".join(chance.choices(part.samples, k=count))[:_LONGEST_SAMPLE])
    return _Part(least * part.shortest, longest, samples)


def _any_of(branches: _Branches, chance: random.Random) -> _Part:
    parts = [reduce(_followed_by, sequence, _EMPTY) for sequence in branches]
    return _Part(
        shortest=min(part.shortest for part in parts),
        longest=max(part.longest for part in parts),
        samples=[chance.choice(parts).samples[number] for number in range(_SAMPLE_COUNT)],
        anchors_start=all(part.anchors_start for part in parts),
        anchors_end=all(part.anchors_end for part in parts),
    )


def _followed_by(first: _Part, second: _Part) -> _Part:
    return _Part(
        shortest=first.shortest + second.shortest,
        longest=first.longest + second.longest,
        samples=[(head + tail)[:_LONGEST_SAMPLE] for head, tail in zip(first.samples, second.samples, strict=True)],
        anchors_start=first.anchors_start or (first.longest == 0 and second.anchors_start),
        anchors_end=second.anchors_end or (second.longest == 0 and first.anchors_end),
    )

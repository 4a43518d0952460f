"""Helpers for messages: near misses, lists and counts."""

import re
from collections.abc import Iterable

HIDDEN = "<hidden>"


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` was most likely meant to be: it differs in letter case, or by a typo or two."""
    lower = word.strip().lower()
    allowed = min(len(lower) // 4, 2)  # one typo for every four letters
    letters = set(lower)
    alike = (other for other in known if abs(len(other) - len(lower)) <= allowed and other != word)
    # Each edit brings in or takes out at most two letters, which rules out most words at little cost.
    alike = (other for other in alike if len(letters.symmetric_difference(other.lower())) <= 2 * allowed)
    scored = [(_distance(lower, other.lower(), allowed), other) for other in alike]
    distance, best = min(scored, default=(allowed + 1, ""))
    return best if distance <= allowed else None


def _distance(a: str, b: str, limit: int) -> int:
    """Edit distance, a swap of neighbours counting as one; any distance above `limit` is `limit + 1`."""
    if limit == 0 or abs(len(a) - len(b)) > limit:
        return 0 if a == b else limit + 1
    same = 0
    while same < len(a) and same < len(b) and a[same] == b[same]:
        same += 1
    a, b = a[same:], b[same:]
    if not a or not b:
        return min(len(a) + len(b), limit + 1)
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[1::-1]:
        rests.append((a[2:], b[2:]))
    return 1 + min(_distance(x, y, limit - 1) for x, y in rests)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing."""
    guess = near_miss(word, known)
    return f'; did you mean "{guess}"?' if guess else ""


def listed(items: Iterable[str], last: str = "and", most: int = 6) -> str:
    """`a, b and c`, cut short after `most` items."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def quoted(items: Iterable[str], last: str = "and") -> str:
    """`"a", "b" and "c"`, sorted."""
    return listed((f'"{item}"' for item in sorted(items)), last)


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 file`, `2 files`."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number} {noun}"


def shortened(text: str, most: int = 80) -> str:
    """The text, with its end cut off if it is longer than `most`."""
    return text if len(text) <= most else text[: most - 3] + "..."


def without_words_of(line: str, message: str) -> str:
    """A parser's message, less what it quotes from a line that may be secret."""
    return re.sub(
        r"""[^\s"'`]{4,}""", lambda word: HIDDEN if word[0].strip(".,:;()-")[:20] in line else word[0], message
    )

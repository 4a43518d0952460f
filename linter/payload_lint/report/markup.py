"""Users' text in Markdown."""

import re
from collections.abc import Sequence

from payload_lint.report.common import printable

_MOST_UNFOLDED = 30


def code(text: str) -> str:
    """A code span whose fence is longer than any run of backticks within."""
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def escaped(text: str) -> str:
    """Words that Markdown or a code host would act on, such as links and mentions, become code."""
    words = printable(text).split(" ")
    return " ".join(word if re.fullmatch(r"(?!www)[A-Za-z0-9'(,;)-]*[.:,…]?", word) else code(word) for word in words)


def section(title: str, lines: Sequence[str], is_open: bool = False) -> list[str]:
    """A heading of our own and its lines, which are folded if they are many."""
    if not lines:
        return []
    if is_open or len(lines) <= _MOST_UNFOLDED:
        return ["", f"#### {title}", "", *lines]
    return ["", f"<details><summary>{title}</summary>", "", *lines, "", "</details>"]

"""Parses PromQL as one release does.

promql-parser has the grammar. It follows no one version of Prometheus, and reads regular expressions as Rust does, so
whatever depends on those is judged here first, from the words.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import promql_parser

from payload_lint.model.prometheus.tokens import Token, matchers, tokens
from payload_lint.read.templates.strings import unquoted
from payload_lint.release.facts import Release
from payload_lint.util.go_regex import re2_error, re2_matches
from payload_lint.util.wording import did_you_mean, shortened

_MOST_OPERATORS = 2000  # the parser recurses, and a far longer expression would overflow its stack
_GROUPINGS = ("by", "without", "on", "ignoring", "group_left", "group_right")
_KEYWORDS = frozenset([
    *_GROUPINGS, "and", "or", "unless", "atan2", "bool", "offset", "start", "end", "sum", "min", "max", "avg", "group",
    "stddev", "stdvar", "count", "count_values", "bottomk", "topk", "quantile",
])  # fmt: skip


class Parsed(NamedTuple):
    """An expression's tree, or the `error` that Prometheus gives. With neither, it is too long to be judged.

    An error `may_be_new` if a later Prometheus could take the expression. In the tree, a regular expression is only
    `.*` or `.+`, by whether it matches the empty string.
    """

    tree: Any = None
    error: str = ""
    may_be_new: bool = False
    too_long: bool = False


@lru_cache(maxsize=4096)
def parse(expression: str, release: Release) -> Parsed:
    words = tokens(expression)
    if (
        sum(word.kind == "sign" or word.text in ("and", "or", "unless", "atan2") for word in words)
        > 3 * _MOST_OPERATORS
    ):
        return Parsed(too_long=True)
    try:
        if unknown := _unknown_function(words, release):
            hint = did_you_mean(unknown, release.names("prometheus/functions"))
            return Parsed(error=f'release {release} has no function "{unknown}"{hint}', may_be_new=not hint)
        _check_syntax(words, release)
        return Parsed(promql_parser.parse(_for_the_parser(expression, words, release)))
    except ValueError as error:
        return Parsed(error=shortened(str(error).partition("\n")[0], 120))


def _unknown_function(words: list[Token], release: Release) -> str | None:
    known = release.names("prometheus/functions")
    calls = (name.text for name, after in pairwise(words) if name.kind == "name" and after.text == "(")
    return next((name for name in calls if name not in known and name.lower() not in _KEYWORDS), None)


def _check_syntax(words: list[Token], release: Release) -> None:
    supported, in_grouping = release.names("prometheus/syntax"), False
    blank = Token("", "", 0, "")
    for before, word, after in zip([blank, *words], words, [*words[1:], blank], strict=False):
        if word.text == "(":
            in_grouping = before.text.lower() in _GROUPINGS
        elif word.text == ")":
            in_grouping = False
        if word.within == "{" and before.kind == "string" and word.kind == "name":
            raise ValueError(f'label matchers are joined by commas, not by "{word.text}"')
        if word.text == "atan2" and word.within != "{" and "atan2" not in supported and not in_grouping:
            raise ValueError(f"release {release} has no operator atan2")
        if word.kind in ("number", "duration") and "durations-are-numbers" not in supported:
            wanted = _number_or_duration(before, word, words)
            if word.kind != wanted:
                raise ValueError(f"in release {release}, {word.text} is not a {wanted}")
        if word.kind == "string" and not _may_be_quoted(before, word, after, in_grouping, supported):
            raise ValueError(f"in release {release}, a name may not be quoted")


def _number_or_duration(before: Token, word: Token, words: list[Token]) -> str:
    """Which of the two belongs at a word."""
    if word.within == "[" or before.text.lower() == "offset" or (before.text == "-" and _is_offset(before, words)):
        return "duration"
    return "number"


def _may_be_quoted(before: Token, word: Token, after: Token, in_grouping: bool, syntax: Sequence[str]) -> bool:
    if in_grouping:
        return "quoted-grouping-names" in syntax
    is_name = word.within == "{" and before.text in ("{", ",") and after.kind == "sign"
    return not is_name or "quoted-matcher-names" in syntax


def _stand_in(pattern: str) -> str:
    """The parser's regular expressions are not Go's. It need only know whether one matches the empty text."""
    error = re2_error(pattern)
    if error:
        raise ValueError(error)
    matches_empty = re2_matches(f"^(?:{pattern})$", "")
    return '".*"' if matches_empty else '".+"'


def _is_offset(minus: Token, words: list[Token]) -> bool:
    return words[words.index(minus) - 1].text.lower() == "offset"


def _for_the_parser(expression: str, words: list[Token], release: Release) -> str:
    patterns = {matcher.value for matcher in matchers(words) if matcher.operator.endswith("~")}
    parts, done = [], 0
    for word in words:
        text = word.text
        if word in patterns:
            text = _stand_in(unquoted(text))
        elif word.kind == "string":
            text = '"' + re.sub(r'["\\\n]', "_", unquoted(text)) + '"'
        elif text == "holt_winters":
            text = "double_exponential_smoothing"
        elif word.kind == "number" and "durations-are-numbers" in release.names("prometheus/syntax"):
            text = re.sub("(?<=[0-9])_(?=[0-9])", "", text)
        parts += [expression[done : word.start], text]
        done = word.start + len(word.text)
    return "".join(parts)

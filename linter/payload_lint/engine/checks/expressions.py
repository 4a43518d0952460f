"""Compiles the CEL of a check: its requirement, and the expressions in double braces in its texts."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from payload_lint.cel.checker import Checked, Objects, check
from payload_lint.cel.evaluator import evaluate
from payload_lint.cel.tree import CompileError
from payload_lint.cel.types import BOOL, DYN, STRING, Type
from payload_lint.cel.values import Failure, Undecided
from payload_lint.engine.checks.scope import VARIABLES
from payload_lint.util.wording import listed

_PLACEHOLDER = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_MOST_ITEMS = 3


def requirement(text: str, facts: Collection[str]) -> Checked:
    """Raises CompileError. `facts` are the names of further variables, each a list of strings."""
    checked = _compiled(text, tuple(facts))
    if checked.type not in (BOOL, DYN):
        raise CompileError(f"it must give true or false, not {checked.type}")
    return checked


@cache
def _compiled(text: str, facts: tuple[str, ...]) -> Checked:
    return check(text, VARIABLES | dict.fromkeys(facts, Type("list", (STRING,))), Objects())


class Text:
    """A message, or the like, in which each `{{ expression }}` stands for its value. Raises CompileError."""

    def __init__(self, text: str, facts: Collection[str]) -> None:
        self._text = text
        self._expressions = {source: _compiled(source, tuple(facts)) for source in _PLACEHOLDER.findall(text)}
        self.names = {name for checked in self._expressions.values() for name in checked.names}

    def filled_in(self, scope: Mapping[str, Any]) -> str:
        """An expression that has no value, as when a field is absent, leaves nothing."""

        def value_of(placeholder: re.Match[str]) -> str:
            try:
                return _in_words(evaluate(self._expressions[placeholder[1]], scope))
            except (Failure, Undecided):
                return ""

        return _PLACEHOLDER.sub(value_of, self._text)


def _in_words(value: Any) -> str:
    if isinstance(value, list):
        return listed(map(_in_words, value), most=_MOST_ITEMS)
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""

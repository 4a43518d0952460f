"""A parsed template with its variables resolved: text, values, and choices between branches."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from typing import NamedTuple

from payload_lint.read.templates.syntax import (
    ACTION,
    Action,
    Arm,
    Block,
    Constant,
    Expression,
    Node,
    Reference,
    TemplateError,
    Text,
)
from payload_lint.read.templates.terms import Term, Unknown, called, name_of

# What operators replace by hand: `${NAME}`, and a whole value such as `<injected>`.
PLACEHOLDER = re.compile(r"\$\{([A-Za-z_][\w-]*)\}|<(?<=[:-] <)([a-z][\w-]*)>(?=[ \t]*\r?$)", re.MULTILINE)

# Gives the value of some fields of the template's data, such as `.Image`. It may raise TemplateError.
Data = Callable[[str], Term]
_Scope = ChainMap[str, Term]
_ROOT = Unknown("")


class Value(NamedTuple):
    start: int
    end: int
    term: Term


class Branch:
    """One way through a block, from `start` to `end`. It is taken if it is the first whose `condition` holds.

    One that is not `written` is the way past a block that has no `else`. `test` is the text of its own condition, or
    for an `else`, of the last condition that it follows.
    """

    def __init__(
        self, start: int, end: int, condition: Term, test: str, *, is_else: bool = False, written: bool = True
    ) -> None:
        self.start = start
        self.end = end
        self.condition = condition
        self.test = test
        self.is_else = is_else
        self.written = written
        self.body: list[Piece] = []


class Choice(NamedTuple):
    branches: list[Branch]
    is_loop: bool


Piece = Text | Value | Choice


class Resolver:
    """With `placeholders`, those in the text become unknowns too."""

    def __init__(self, text: str, data: Data = Unknown, placeholders: bool = True) -> None:
        self._text = text
        self._data = data
        self._placeholders = placeholders

    def pieces(self, nodes: list[Node]) -> list[Piece]:
        return list(self._pieces(nodes, ChainMap({".": _ROOT, "$": _ROOT})))

    def _pieces(self, nodes: list[Node], scope: _Scope) -> Iterator[Piece]:
        for node in nodes:
            if isinstance(node, Text):
                yield from self._split(node)
            elif isinstance(node, Block):
                yield self._choice(node, scope.new_child())
            elif node.variables:
                self._set(node, self._value(node, scope), scope)
            else:
                yield Value(node.start, node.end, self._value(node, scope))

    def _split(self, text: Text) -> Iterator[Piece]:
        done = text.start
        if self._placeholders:
            for match in PLACEHOLDER.finditer(self._text, text.start, text.end):
                yield Text(done, match.start())
                yield Value(match.start(), match.end(), Unknown(match[1] or match[2]))
                done = match.end()
        yield Text(done, text.end)

    def _set(self, action: Action, value: Term, scope: _Scope) -> None:
        """A variable that is set anew may have either value from then on, and so is unknown."""
        for name in action.variables:
            if action.declares:
                scope[name] = value
            else:
                home = next((names for names in scope.maps if name in names), scope)
                home[name] = Unknown(name)

    def _choice(self, block: Block, scope: _Scope) -> Choice:
        branches = []
        test = ""
        for arm in block.arms:
            if arm.head.keyword == "else":
                branch = Branch(arm.head.start, arm.end, Constant(True), test, is_else=True)
                branch.body = list(self._pieces(arm.body, scope.new_child()))
            else:
                test = self._condition_as_written(arm.head)
                branch = self._conditional(arm, test, scope)
            branches.append(branch)
        last = block.arms[-1]
        if last.head.keyword != "else":
            branches.append(Branch(last.head.start, last.head.start, Constant(True), test, is_else=True, written=False))
        return Choice(branches, block.arms[0].head.keyword == "range")

    def _conditional(self, arm: Arm, test: str, scope: _Scope) -> Branch:
        head = arm.head
        condition = self._value(head, scope)
        inner = scope.new_child()
        if head.keyword == "range":
            inner["."] = Unknown(f"{name_of(condition)}.item")
            for name, part in zip(reversed(head.variables), ("item", "key"), strict=False):
                scope[name] = Unknown(f"{name_of(condition)}.{part}")
        else:
            self._set(head, condition, scope)
            if head.keyword.endswith("with"):
                inner["."] = condition
        branch = Branch(head.start, arm.end, condition, test)
        branch.body = list(self._pieces(arm.body, inner))
        return branch

    def _condition_as_written(self, head: Action) -> str:
        inside = ACTION.sub(r"\1", self._text[head.start : head.end])
        return " ".join(inside.split()).removeprefix("else ")

    def _value(self, action: Action, scope: _Scope) -> Term:
        try:
            return self._term(action.expression or Constant(""), scope)
        except TemplateError as error:
            error.offset = action.start
            raise

    def _term(self, expression: Expression, scope: _Scope) -> Term:
        if isinstance(expression, Constant):
            return expression
        if isinstance(expression, Reference):
            base = expression.base
            if isinstance(base, str):
                return self._field(scope.get(base, Unknown(base)), expression.fields)
            return self._field(self._term(base, scope), expression.fields)
        arguments = tuple(self._term(argument, scope) for argument in expression.arguments)
        match expression.callee, arguments:
            case "index", [holder, Constant(str() as key)]:
                return self._field(holder, f".{key}")
            case str() as function, _:
                return called(function, arguments)
            case method, _:
                return called(name_of(self._term(method, scope)), arguments)

    def _field(self, holder: Term, fields: str) -> Term:
        if not fields:
            return holder
        name = name_of(holder) + fields
        return self._data(name) if name.startswith(".") else Unknown(name)

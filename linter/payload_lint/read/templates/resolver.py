"""Resolves the variables, loops and named templates of a parsed template, which leaves its pieces."""

import re
from collections.abc import Callable, Iterator

from payload_lint.read.templates.pieces import Branch, Choice, Outcome, Piece, Value, Way
from payload_lint.read.templates.scope import Scope
from payload_lint.read.templates.syntax import (
    ACTION,
    MOST_LEVELS,
    Action,
    Arm,
    Block,
    Call,
    Constant,
    Definition,
    Expression,
    Node,
    Reference,
    TemplateError,
    Text,
)
from payload_lint.read.templates.terms import FALSE, TRUE, LoopKey, Term, Unknown, as_condition, called, name_of

# What operators replace by hand: `${NAME}`, the forms of envsubst such as `${NAME:=default}`, and a whole value such
# as `<injected>`. A default is no part of the unknown's name, as it may be a secret.
PLACEHOLDER = re.compile(
    r"\$\{([A-Za-z_][\w.-]*+)(?:[:=?+#%/^,](?:\$\{[^{}\n]*+\}|[^{}\n])*+)?\}"
    r"|<(?<=[:-] <)([a-z][\w-]*)>(?=[ \t]*\r?$)",
    re.MULTILINE,
)
# Loops and named templates repeat a template's text. This bounds how often, as they can double it at each level.
_MOST_REPEATS = 16
_SMALL_TEMPLATE = 10_000
# These two are kept as variables: whether `break` or `continue` has ended the round, and whether the loop has ended.
_ROUND_ENDED, _LOOP_ENDED = "continue", "break"

# Gives the value of some fields of the template's data, such as `.Image`. It may raise TemplateError.
Data = Callable[[str], Term]


class Resolver:
    """Resolves one template. With `placeholders`, those in the text become unknowns too."""

    def __init__(self, text: str, nodes: list[Node], data: Data = Unknown, placeholders: bool = True) -> None:
        self._text = text
        self._nodes = nodes
        self._data = data
        self._placeholders = placeholders
        self._definitions = {definition.name: definition for definition in _definitions_in(nodes)}
        self._called: set[str] = set()
        self._calling: list[str] = []
        self._characters_left = _MOST_REPEATS * max(len(text), _SMALL_TEMPLATE)

    def pieces(self) -> list[Piece]:
        return self._pieces(self._nodes, Scope.at_top(Unknown("")))

    def uncalled_definitions(self) -> Iterator[Definition]:
        """The named templates of which no call has been resolved so far."""
        return (definition for name, definition in self._definitions.items() if name not in self._called)

    def pieces_of(self, definition: Definition, data: Term, depth: int = 0) -> list[Piece]:
        self._called.add(definition.name)
        self._calling.append(definition.name)
        pieces = self._pieces(definition.body, Scope.at_top(data, depth))
        self._calling.pop()
        return pieces

    def _pieces(self, nodes: list[Node], scope: Scope) -> list[Piece]:
        pieces: list[Piece] = []
        ended_before = scope.get(_ROUND_ENDED, FALSE)
        for position, node in enumerate(nodes):
            if isinstance(node, Block):
                pieces.append(self._choice(node, scope))
            elif isinstance(node, Text):
                self._count(node, scope)
                pieces += self._split(node)
            elif isinstance(node, Action):
                self._count(node, scope)
                pieces += self._action(node, scope)
            if scope.get(_ROUND_ENDED, FALSE) is not ended_before:
                return [*pieces, self._rest_of_round(nodes[position + 1 :], scope)]
        return pieces

    def _count(self, node: Text | Action, scope: Scope) -> None:
        self._characters_left -= node.end - node.start
        if self._characters_left < 0 or scope.depth > 3 * MOST_LEVELS:
            raise TemplateError("its loops and named templates are nested too deeply", node.start, beyond_us=True)

    def _split(self, text: Text) -> Iterator[Piece]:
        done = text.start
        if self._placeholders:
            for match in PLACEHOLDER.finditer(self._text, text.start, text.end):
                yield Text(done, match.start())
                yield Value(match.start(), match.end(), Unknown(match[1] or match[2]))
                done = match.end()
        yield Text(done, text.end)

    def _action(self, action: Action, scope: Scope) -> list[Piece]:
        if action.keyword in (_ROUND_ENDED, _LOOP_ENDED):
            scope.assign(_ROUND_ENDED, TRUE)
            scope.assign(action.keyword, TRUE)
            return []
        match action.expression:
            case Call("template", (Constant(str() as name), *data)):
                if name in self._definitions and name not in self._calling:
                    dot = self._term(data[0], scope) if data else Constant(None)
                    return self.pieces_of(self._definitions[name], dot, scope.depth + 1)
        value = self._value(action, scope)
        if action.variables:
            self._set(action, value, scope)
            return []
        return [Value(action.start, action.end, value)]

    def _set(self, action: Action, value: Term, scope: Scope) -> None:
        for name in action.variables:
            if action.declares:
                scope.declare(name, value)
            else:
                scope.assign(name, value)

    def _choice(self, block: Block, outer: Scope) -> Choice:
        scope = outer.inner()  # what a test declares is known in the later arms too
        branches = []
        results = []
        failed: tuple[Outcome, ...] = ()
        for arm in block.arms:
            inner = scope.inner()
            if arm.head.keyword == "else":
                branch = Branch(Way(arm.head.start, arm.end, failed), TRUE, self._pieces(arm.body, inner))
            elif arm.head.keyword == "range":
                branch = self._loop(arm, inner)
                failed = (self._outcome(arm, "has no items"),)
            else:
                condition = self._test(arm.head, scope, inner)
                way = Way(arm.head.start, arm.end, (*failed, self._outcome(arm, "holds")))
                branch = Branch(way, condition, self._pieces(arm.body, inner))
                failed = (*failed, self._outcome(arm, "does not hold"))
            branches.append(branch)
            results.append((branch.condition, inner))
        last = block.arms[-1].head
        if last.keyword != "else":
            branches.append(Branch(Way(last.start, last.start, failed), TRUE, []))
        scope.join(results)
        outer.join([(TRUE, scope)])
        return Choice(branches, is_loop=block.arms[0].head.keyword == "range")

    def _test(self, head: Action, scope: Scope, inner: Scope) -> Term:
        value = self._value(head, scope)
        self._set(head, value, scope)
        if head.keyword.endswith("with"):
            inner.declare(".", value)
        return as_condition(value)

    def _loop(self, arm: Arm, scope: Scope) -> Branch:
        """A loop has a first round, and may have a later one."""
        items = self._value(arm.head, scope)
        name = name_of(items)
        start = arm.head.start
        has_more = Unknown(f"{name}.more")
        scope.declare(_LOOP_ENDED, FALSE)
        first = self._round(arm, Unknown(f"{name}.item"), LoopKey(f"{name}.key", 0, called("not", (has_more,))), scope)

        goes_on = called("and", (has_more, called("not", (scope.get(_LOOP_ENDED, FALSE),))))
        later_scope = scope.inner()
        later = self._round(arm, Unknown(f"{name}.item2"), LoopKey(f"{name}.key2", 1, TRUE), later_scope)
        scope.join([(goes_on, later_scope)])
        rounds = [
            Branch(Way(start, start, (self._outcome(arm, "has one round"),)), called("not", (goes_on,)), []),
            Branch(Way(start, start, (self._outcome(arm, "has a later round"),)), TRUE, later),
        ]
        way = Way(start, arm.end, (self._outcome(arm, "has items"),))
        return Branch(way, as_condition(items), [*first, Choice(rounds)])

    def _round(self, arm: Arm, item: Term, key: Term, outer: Scope) -> list[Piece]:
        scope = outer.inner()
        scope.declare(".", item)
        scope.declare(_ROUND_ENDED, FALSE)
        for name, value in zip(reversed(arm.head.variables), (item, key), strict=False):
            scope.declare(name, value)
        pieces = self._pieces(arm.body, scope)
        outer.join([(TRUE, scope)])
        return pieces

    def _rest_of_round(self, nodes: list[Node], scope: Scope) -> Choice:
        """What follows a `break` or a `continue` is rendered only if that was not reached."""
        goes_on = called("not", (scope.get(_ROUND_ENDED, FALSE),))
        inner = scope.inner()
        nowhere = Way(0, 0, ())
        branches = [Branch(nowhere, goes_on, self._pieces(nodes, inner)), Branch(nowhere, TRUE, [])]
        scope.join([(goes_on, inner)])
        return Choice(branches)

    def _outcome(self, arm: Arm, result: str) -> Outcome:
        inside = ACTION.sub(r"\1", self._text[arm.head.start : arm.head.end])
        return Outcome(" ".join(inside.split()).removeprefix("else "), arm.head.start, result)

    def _value(self, action: Action, scope: Scope) -> Term:
        try:
            return self._term(action.expression or Constant(""), scope)
        except TemplateError as error:
            error.offset = action.start
            raise

    def _term(self, expression: Expression, scope: Scope) -> Term:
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


def _definitions_in(nodes: list[Node]) -> Iterator[Definition]:
    for node in nodes:
        if isinstance(node, Definition):
            yield node
            yield from _definitions_in(node.body)
        elif isinstance(node, Block):
            for arm in node.arms:
                yield from _definitions_in(arm.body)

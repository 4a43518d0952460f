"""Parses a Go template, and refuses what Go's text/template refuses."""

import re
from collections.abc import Collection
from typing import NamedTuple

from payload_lint.read.templates.strings import STRING, unquoted
from payload_lint.util.wording import did_you_mean, shortened

# For finding actions in a text without parsing it.
ACTION = re.compile(rf"\{{\{{(?:-\s)?(/\*.*?\*/|(?:{STRING}|[^\"'`])*?)(?:\s-)?\}}\}}", re.DOTALL)
MOST_LEVELS = 50

_NAME = r"[^\W\d]\w*+"
_COMMENT = re.compile(r"/\*.*?\*/(\s-)?\}\}", re.DOTALL)
_TOKEN = re.compile(
    rf"(?P<close>(?:\s++-)?\}}\}})|(?P<blank>\s++)|(?P<string>{STRING})|(?P<number>[-+]?\.?[0-9][\w.+-]*+)"
    rf"|(?P<fields>(?:\.{_NAME})++|\.)|(?P<variable>\$\w*+)|(?P<name>{_NAME})|(?P<sign>:=|.)"
)
_CONSTANTS = {"true": True, "false": False, "nil": None}
_BLOCKS = ("if", "range", "with")
_KEYWORDS = (*_BLOCKS, "else", "end", "define", "block", "template", "break", "continue")


class TemplateError(Exception):
    """Why a template cannot be used, and where. It is `beyond_us` if Go may well take it."""

    def __init__(self, message: str, offset: int = 0, beyond_us: bool = False) -> None:
        super().__init__(message)
        self.offset = offset
        self.beyond_us = beyond_us


class UnknownFunction(TemplateError):
    """A call of a function that is neither defined nor a near miss of one that is."""


class Constant(NamedTuple):
    value: str | float | bool | None


class Reference(NamedTuple):
    """Some fields, as in `.a.b`, of the dot, of a variable, or of what is in parentheses."""

    base: "str | Expression"
    fields: str = ""


class Call(NamedTuple):
    """A call of a function, or of a method. The value that is piped into one is its last argument."""

    callee: str | Reference
    arguments: "tuple[Expression, ...]" = ()


Expression = Constant | Reference | Call


class Text(NamedTuple):
    start: int
    end: int


class Action(NamedTuple):
    """What stands between double braces. It may set some `variables`, which it `declares` if it does so with `:=`."""

    start: int
    end: int
    keyword: str = ""
    expression: Expression | None = None
    variables: tuple[str, ...] = ()
    declares: bool = False


class Arm(NamedTuple):
    """An `if`, a `range`, a `with` or an `else`, and what it governs, which goes up to `end`."""

    head: Action
    body: "list[Node]"
    end: int


class Block(NamedTuple):
    arms: list[Arm]


class Definition(NamedTuple):
    """A named template, from `define` or `block`. Its body goes from `start` to `end`."""

    name: str
    body: "list[Node]"
    start: int
    end: int


Node = Text | Action | Block | Definition


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    follows_blank: bool


def parse(text: str, variables: Collection[str] = (), functions: Collection[str] | None = None) -> list[Node]:
    """Raises TemplateError. `variables` are defined from the start. With no list of `functions`, any may be called."""
    parser = _Parser(text, variables, functions)
    body, closer = parser.body()
    if closer:
        raise TemplateError(f'"{closer.keyword.split()[0]}" has no block to belong to', closer.start)
    return body


class _Parser:
    def __init__(self, text: str, variables: Collection[str], functions: Collection[str] | None) -> None:
        self._text = text
        self._functions = functions
        self._scopes = [{"$", *variables}]
        self._position = 0
        self._trims_next = False
        self._tokens: list[_Token] = []  # what is left of the current action, last first

    def body(self) -> tuple[list[Node], Action | None]:
        """The nodes up to the next `else` or `end`, and that action; or up to the end of the text."""
        nodes: list[Node] = []
        while True:
            nodes.append(self._next_text())
            if self._position == len(self._text):
                return nodes, None
            action = self._next_action()
            if action.keyword.startswith(("else", "end")):
                return nodes, action
            if action.keyword in _BLOCKS:
                nodes.append(self._block(action))
            elif action.keyword in ("define", "block"):
                nodes.append(self._definition(action))
                if action.keyword == "block":
                    nodes.append(action)
            elif action.keyword or action.expression is not None:
                nodes.append(action)

    def _definition(self, first: Action) -> Definition:
        name = re.search(STRING, self._text[first.start : first.end])
        arm = self._block(first).arms[0]
        return Definition(unquoted(name[0]) if name else "", arm.body, first.end, arm.end)

    def _block(self, first: Action) -> Block:
        """Its scope was opened when its first action was read."""
        if len(self._scopes) > MOST_LEVELS:
            raise TemplateError(f"blocks are nested more than {MOST_LEVELS} deep", first.start, beyond_us=True)
        arms, head = [], first
        while head.keyword != "end":
            body, closer = self.body()
            if closer is None:
                raise TemplateError(f'"{first.keyword}" has no "end"', first.start)
            if head.keyword == "else" and closer.keyword != "end":
                raise TemplateError('"else" follows "else"', closer.start)
            arms.append(Arm(head, body, closer.start))
            head = closer
        self._scopes.pop()
        return Block(arms)

    def _next_text(self) -> Text:
        start = self._position
        end = self._text.find("{{", start)
        if end < 0:
            end = len(self._text)
        self._position = end
        if self._trims_next:
            start = end - len(self._text[start:end].lstrip(" \t\r\n"))
        if re.match(r"\{\{-\s", self._text[end : end + 4]):
            end = start + len(self._text[start:end].rstrip(" \t\r\n"))
        return Text(start, end)

    def _next_action(self) -> Action:
        start = self._position
        self._position += 4 if re.match(r"\{\{-\s", self._text[start : start + 4]) else 2
        comment = _COMMENT.match(self._text, self._position)
        if comment:
            self._position, self._trims_next = comment.end(), bool(comment[1])
            return Action(start, self._position)
        self._read_tokens(start)
        action = self._action(Action(start, self._position, self._keyword()))
        if self._peek().kind != "close":
            raise self._unexpected()
        return action

    def _read_tokens(self, start: int) -> None:
        tokens: list[_Token] = []
        follows_blank = False
        while not tokens or tokens[-1].kind != "close":
            match = _TOKEN.match(self._text, self._position)
            if not match or match[0] in ('"', "'", "`"):
                raise TemplateError('"{{" is never closed, or a quote in it is not', start)
            if match.lastgroup != "blank":
                tokens.append(_Token(match.lastgroup or "", match[0], match.start(), follows_blank))
            follows_blank = match.lastgroup == "blank"
            self._position = match.end()
        self._trims_next = "-" in tokens[-1].text
        self._tokens = tokens[::-1]

    def _keyword(self) -> str:
        if self._peek().text not in _KEYWORDS:
            return ""
        keyword = self._tokens.pop().text
        if keyword == "else" and self._peek().text in ("if", "with"):
            return f"else {self._tokens.pop().text}"
        return keyword

    def _action(self, action: Action) -> Action:
        if action.keyword in ("else", "end", "break", "continue"):
            return action
        if action.keyword in (*_BLOCKS, "define", "block"):
            self._scopes.append(set())
        if action.keyword in ("define", "block", "template"):
            if self._peek().kind != "string":
                raise self._unexpected()
            arguments = [self._operand(0)]
            if self._peek().kind != "close":
                arguments.append(self._pipeline(0))
            return action._replace(expression=Call("template", tuple(arguments)))
        variables, sign = self._variables_set()
        expression = self._pipeline(0)
        self._scopes[-1].update(variables)
        return action._replace(expression=expression, variables=variables, declares=sign == ":=")

    def _variables_set(self) -> tuple[tuple[str, ...], str]:
        """The `$a :=`, `$a =` or `$a, $b :=` that an action may start with."""
        ahead = " ".join(token.text for token in self._tokens[:-5:-1])
        match = re.match(r"(\$\w*)(?: , (\$\w*))? (:?=)", ahead)
        if not match:
            return (), ""
        del self._tokens[-len(match[0].split()) :]
        return tuple(filter(None, match.group(1, 2))), match[3]

    def _pipeline(self, depth: int) -> Expression:
        value = self._command(depth, ())
        while self._peek().text == "|":
            self._tokens.pop()
            depth += 1
            if not self._ends_command():
                value = self._command(depth, (value,))
        return value

    def _command(self, depth: int, piped: tuple[Expression, ...]) -> Expression:
        start = self._peek().start
        if self._ends_command():
            raise TemplateError("an action lacks its value", start)
        if depth > MOST_LEVELS:
            raise TemplateError(f"an action is nested more than {MOST_LEVELS} deep", start, beyond_us=True)
        first = self._operand(depth)
        arguments = []
        while not self._ends_command():
            if not self._peek().follows_blank:
                raise self._unexpected()
            arguments.append(self._operand(depth))
        arguments += piped
        if not arguments:
            return first
        if isinstance(first, Call):
            return Call(first.callee, (*first.arguments, *arguments))
        if isinstance(first, Reference):
            return Call(first, tuple(arguments))
        if piped:
            raise TemplateError("a value is piped into a constant", start)
        return Call("print", (first, *arguments))  # Go parses this, and fails only if it is run

    def _ends_command(self) -> bool:
        return self._peek().kind == "close" or self._peek().text in ("|", ")")

    def _operand(self, depth: int) -> Expression:
        token = self._peek()
        if (token.kind == "sign" and token.text != "(") or token.text in _KEYWORDS:
            raise self._unexpected()
        self._tokens.pop()
        if token.kind == "fields":
            return Reference(".", token.text.removesuffix("."))
        if token.kind in ("string", "number") or token.text in _CONSTANTS:
            return _constant(token)
        base = self._base(token, depth)
        if self._peek().kind == "fields" and not self._peek().follows_blank:
            return Reference(base, self._tokens.pop().text)
        return Reference(base) if isinstance(base, str) else base

    def _base(self, token: _Token, depth: int) -> str | Expression:
        """A variable, a function, or what is in parentheses."""
        if token.kind == "variable":
            if not any(token.text in scope for scope in self._scopes):
                hint = did_you_mean(token.text, set[str]().union(*self._scopes))
                raise TemplateError(f"the variable {token.text} is not defined{hint}", token.start)
            return token.text
        if token.kind == "name":
            self._check_function(token)
            return Call(token.text)
        inner = self._pipeline(depth + 1)
        if self._peek().text != ")":
            raise TemplateError("its parentheses do not match", token.start)
        self._tokens.pop()
        return inner

    def _check_function(self, token: _Token) -> None:
        if self._functions is None or token.text in self._functions:
            return
        hint = did_you_mean(token.text, self._functions)
        is_mistake = hint or (self._peek().kind == "fields" and not self._peek().follows_blank)
        error = TemplateError if is_mistake else UnknownFunction
        raise error(f'the function "{token.text}" is not defined{hint}', token.start)

    def _peek(self) -> _Token:
        return self._tokens[-1]

    def _unexpected(self) -> TemplateError:
        token = self._peek()
        if token.text == ",":
            return TemplateError("its arguments are separated by blanks, not by commas", token.start)
        if token.text == ")":
            return TemplateError("its parentheses do not match", token.start)
        return TemplateError(f'"{shortened(token.text.strip(), 40)}" is not expected there', token.start)


def _constant(token: _Token) -> Constant:
    if token.kind == "name":
        return Constant(_CONSTANTS[token.text])
    if token.kind == "number":
        is_whole = re.fullmatch(r"[-+]?[0-9]{1,18}", token.text)
        return Constant(int(token.text) if is_whole else token.text)
    try:
        value = unquoted(token.text)
    except ValueError as error:
        raise TemplateError(str(error), token.start) from None
    if token.text.startswith("'") and len(value) != 1:
        raise TemplateError(f"{token.text} is in single quotes, which hold one character", token.start)
    return Constant(value)

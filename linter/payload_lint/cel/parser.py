"""Text to a tree, with the macros recognised."""

from functools import lru_cache

from payload_lint.cel.functions import FUNCTIONS
from payload_lint.cel.functions.operators import MESSAGE
from payload_lint.cel.tokens import Token, number_of, string_of, tokens_of
from payload_lint.cel.tree import (
    MOST_CHARACTERS,
    MOST_LEVELS,
    Call,
    Collection,
    CompileError,
    Literal,
    Loop,
    Name,
    Node,
    Select,
    children,
    dotted_name,
    room_to_recurse,
)
from payload_lint.cel.types import RESERVED
from payload_lint.util.wording import shortened

_PRECEDENCE = {"||": 1, "&&": 2, **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "in"), 3)}
_PRECEDENCE |= {"+": 4, "-": 4, "*": 5, "/": 5, "%": 5}
_CONSTANTS = {"true": True, "false": False, "null": None}
_TOO_DEEP = f"it is nested more than {MOST_LEVELS} levels deep"
# By a macro's name and its number of arguments, how many of the arguments name variables.
_MACROS = {
    **{(name, 2): 1 for name in ("all", "exists", "exists_one", "map", "filter", "sortBy", "optMap", "optFlatMap")},
    ("map", 3): 1,
    **{(name, 3): 2 for name in ("all", "exists", "exists_one", "existsOne")},
    **{(name, count): 2 for name in ("transformList", "transformMap", "transformMapEntry") for count in (3, 4)},
}
MACROS = frozenset(name for name, _ in _MACROS)


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """Raises CompileError."""
    if len(text) > MOST_CHARACTERS:
        raise CompileError(f"it is longer than {MOST_CHARACTERS:,} characters")
    parser = _Parser(text)
    with room_to_recurse():
        root = parser.expression()
    parser.expect("")
    if len(text) > MOST_LEVELS:
        _check_height(root)
    return root


def _check_height(root: Node) -> None:
    """A long chain of sums or of fields nests as brackets do."""
    pending = [(root, 1)]
    while pending:
        node, height = pending.pop()
        is_flat = isinstance(node, Collection) or (isinstance(node, Call) and node.function in ("&&", "||", "!"))
        if height > MOST_LEVELS + 1:
            raise CompileError(_TOO_DEEP, node.offset)
        pending += [(child, height if is_flat else height + 1) for child in children(node)]


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = tokens_of(text)[::-1]
        self._depth = 0

    def _accept(self, text: str) -> bool:
        if self._tokens[-1].text != text:
            return False
        self._tokens.pop()
        return True

    def expect(self, text: str) -> None:
        if not self._accept(text):
            raise self._unexpected(f'"{text}"' if text else "")

    def _unexpected(self, wanted: str) -> CompileError:
        token = self._tokens[-1]
        if token.kind == "end":
            return CompileError(f"it ends where {wanted} is expected", token.offset)
        if token.text in ("'", '"'):
            return CompileError("a string is not closed", token.offset)
        hint = {"=": '; write "=="', "&": '; write "&&"', "|": '; write "||"'}.get(token.text, "")
        return CompileError(f'"{shortened(token.text, 30)}" is not expected there{hint}', token.offset)

    def expression(self) -> Node:
        self._depth += 1
        if self._depth > MOST_LEVELS + 1:
            raise CompileError(_TOO_DEEP, self._tokens[-1].offset)
        node = self._binary(1)
        offset = self._tokens[-1].offset
        if self._accept("?"):
            if_true = self._binary(1)
            self.expect(":")
            node = Call(offset, "?:", (node, if_true, self.expression()))
        self._depth -= 1
        return node

    def _binary(self, least_precedence: int) -> Node:
        node = self._unary()
        while _PRECEDENCE.get(self._tokens[-1].text, 0) >= least_precedence:
            operator = self._tokens.pop()
            tighter = _PRECEDENCE[operator.text] + 1
            operands = [node, self._binary(tighter)]
            while operator.text in ("&&", "||") and self._accept(operator.text):
                operands.append(self._binary(tighter))
            node = Call(operator.offset, operator.text, tuple(operands))
        return node

    def _unary(self) -> Node:
        """A sign that is written twice cancels out."""
        first = self._tokens[-1]
        if first.text not in ("!", "-") or self._is_at_negative_number():
            return self._member()
        count = 0
        while not self._is_at_negative_number() and self._accept(first.text):
            count += 1
        operand = self._member()
        return Call(first.offset, first.text, (operand,)) if count % 2 else operand

    def _is_at_negative_number(self) -> bool:
        if self._tokens[-1].text != "-":
            return False
        return self._tokens[-2].kind in ("int", "double") and not self._tokens[-2].text.endswith(("u", "U"))

    def _member(self) -> Node:
        node = self._primary()
        while True:
            offset = self._tokens[-1].offset
            if self._accept("."):
                node = self._after_dot(node)
            elif self._accept("["):
                function = "[?]" if self._accept("?") else "[]"
                node = Call(offset, function, (node, self.expression()))
                self.expect("]")
            else:
                return node

    def _after_dot(self, operand: Node) -> Node:
        is_optional = self._accept("?")
        name = self._name()
        if self._tokens[-1].text == "{" and dotted_name(operand) == "google.protobuf":
            return self._message(name)
        if is_optional or not self._accept("("):
            return Select(name.offset, operand, name.text, optional=is_optional)
        arguments = self._arguments()
        if (name.text, len(arguments)) in _MACROS:
            return _loop(name, operand, arguments)
        if isinstance(operand, Name) and f"{dotted_name(operand)}.{name.text}" in FUNCTIONS:
            return Call(operand.offset, f"{operand.name}.{name.text}", arguments)
        return Call(name.offset, name.text, (operand, *arguments), is_method=True)

    def _message(self, name: Token) -> Node:
        """The server knows protobuf's own messages. Their fields are parsed, and neither checked nor worked out."""
        self._collection(self._tokens.pop())
        return Call(name.offset, MESSAGE, ())

    def _name(self) -> Token:
        token = self._tokens[-1]
        if token.kind != "name" or token.text in (*_CONSTANTS, "in"):
            raise self._unexpected("a name")
        return self._tokens.pop()

    def _arguments(self) -> tuple[Node, ...]:
        arguments: list[Node] = []
        while not self._accept(")"):
            if arguments and not self._accept(","):
                raise self._unexpected('")"')
            arguments.append(self.expression())
        return tuple(arguments)

    def _primary(self) -> Node:
        token = self._tokens[-1]
        is_negative = self._is_at_negative_number() and self._accept("-")
        if self._tokens[-1].kind in ("int", "double"):
            return Literal(token.offset, number_of(self._tokens.pop(), is_negative))
        if token.kind == "string":
            return Literal(token.offset, string_of(self._tokens.pop()))
        if token.text in _CONSTANTS:
            return Literal(token.offset, _CONSTANTS[self._tokens.pop().text])
        if self._accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self._accept("[") or self._accept("{"):
            return self._collection(token)
        if token.kind != "name" and not self._accept("."):
            raise self._unexpected("a value")
        return self._name_or_call()

    def _name_or_call(self) -> Node:
        name = self._name()
        if name.text in RESERVED:
            raise CompileError(f'"{name.text}" is a reserved word', name.offset)
        if not self._accept("("):
            return Name(name.offset, name.text)
        arguments = self._arguments()
        if name.text != "has" or len(arguments) != 1:
            return Call(name.offset, name.text, arguments)
        field = arguments[0]
        if not isinstance(field, Select) or field.optional:
            raise CompileError("has() takes a field, as in has(self.name)", name.offset)
        return field._replace(test=True)

    def _collection(self, opener: Token) -> Node:
        closer = "]" if opener.text == "[" else "}"
        keys: list[Node] = []
        values: list[Node] = []
        optional = set()
        while self._tokens[-1].text not in (closer, ","):
            if self._accept("?"):
                optional.add(len(values))
            if closer == "}":
                keys.append(self.expression())
                self.expect(":")
            values.append(self.expression())
            if not self._accept(","):
                break
        if not values:
            self._accept(",")
        self.expect(closer)
        return Collection(opener.offset, tuple(values), tuple(keys) if closer == "}" else None, frozenset(optional))


def _loop(name: Token, target: Node, arguments: tuple[Node, ...]) -> Loop:
    count = _MACROS[name.text, len(arguments)]
    variables = tuple(argument.name for argument in arguments[:count] if isinstance(argument, Name))
    if len(set(variables)) < count:
        raise CompileError(f"{name.text}() must first name its variable, as in {name.text}(x, ...)", name.offset)
    *condition, body = arguments[count:]
    macro = name.text.replace("existsOne", "exists_one")
    return Loop(name.offset, macro, target, variables, body, *condition)

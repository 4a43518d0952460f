"""CEL rules as trees in a normal form, in which rewrites of a rule are equal."""

from collections.abc import Iterator
from typing import Any

from payload_lint.cel.parser import parse
from payload_lint.cel.tree import Call, Collection, CompileError, Literal, Name, Node, Select, room_to_recurse

# An operator or a kind of node, and then its parts.
Form = tuple[Any, ...]
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", "<=": ">", ">": "<=", "&&": "||", "||": "&&"}
_MIRRORED = {">": "<", ">=": "<="}
TRUE: Form = ("literal", "bool", True)


def form_of(rule: str) -> Form:
    """A rule that does not parse demands nothing, as it is refused itself."""
    try:
        with room_to_recurse():
            return _form(parse(rule), ())
    except CompileError:
        return ("&&",)


def _form(node: Node, bound: tuple[str, ...]) -> Form:
    """A macro's variable goes by its position among those that are `bound`."""
    if isinstance(node, Literal):
        return "literal", type(node.value).__name__, node.value
    if isinstance(node, Name):
        return ("name", bound[::-1].index(node.name) if node.name in bound else node.name)
    if isinstance(node, Select):
        kind = "has" if node.test else "select"
        return kind, _form(node.operand, bound), node.field.removeprefix("__").removesuffix("__"), node.optional
    if isinstance(node, Call):
        return called(node.function, [_form(argument, bound) for argument in node.arguments])
    if isinstance(node, Collection):
        return (
            "list" if node.keys is None else "map",
            *(_form(one, bound) for one in (*(node.keys or ()), *node.values)),
        )
    inner = (*bound, *node.variables)
    target, body = _form(node.target, bound), _form(node.body, inner)
    if node.macro == "exists":
        return "!", ("all", target, negated(body), TRUE)
    return node.macro, target, body, _form(node.condition, inner) if node.condition else TRUE


def called(function: str, arguments: list[Form]) -> Form:
    match function, arguments:
        case "!", [operand]:
            return negated(operand)
        case "&&" | "||", _:
            operands = {part for argument in arguments for part in operands_of(argument, function)}
            return (function, *sorted(operands, key=repr)) if len(operands) > 1 else operands.pop()
        case "?:", [condition, if_true, if_false] if if_false == TRUE:
            return called("||", [negated(condition), if_true])
        case "in", [item, ("list", *choices)] if choices:
            return called("||", [called("==", [item, choice]) for choice in choices])
        case "==" | "!=", _:
            return (function, *sorted(arguments, key=repr))
        case ">" | ">=", _:
            return (_MIRRORED[function], *arguments[::-1])
    return (function, *arguments)


def negated(form: Form) -> Form:
    if form[0] == "!":
        return tuple(form[1])
    if form[0] in ("&&", "||"):
        return called(_OPPOSITES[form[0]], [negated(part) for part in form[1:]])
    if form[0] in _OPPOSITES:
        return called(_OPPOSITES[form[0]], list(form[1:]))
    return "!", form


def operands_of(form: Form, operator: str) -> Form:
    return form[1:] if form[0] == operator else (form,)


def parts_of(form: Form) -> Iterator[Form]:
    yield form
    for part in form[1:]:
        if isinstance(part, tuple):
            yield from parts_of(part)

"""Compares CEL rules as trees, which shows when one is only rewritten, split, widened, or about something new."""

from collections.abc import Iterator
from typing import Any

from payload_lint.cel.parser import parse
from payload_lint.cel.tree import Call, Collection, CompileError, Literal, Name, Node, Select, room_to_recurse
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.walk import SchemaNode, SchemaWalk, rules_of
from payload_lint.release.kubernetes import Schema

# A rule in a form in which rewrites are equal: an operator or a kind of node, and then its parts.
Form = tuple[Any, ...]
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", "<=": ">", ">": "<=", "&&": "||", "||": "&&"}
_MIRRORED = {">": "<", ">=": "<="}
_TRUE: Form = ("literal", "bool", True)
_OLD_SELF: Form = ("name", "oldSelf")


def new_demands(old: Schema, new: Schema) -> Iterator[tuple[str, bool]]:
    """Each rule that may refuse what the old ones let pass, and whether it refuses even a value that is unchanged."""
    known = [demand for rule in rules_of(old) for demand in _operands(_form_of(rule), "&&")]
    new_names = _field_names(new) - _field_names(old)
    for rule in (rule for rule in rules_of(new) if rule not in rules_of(old)):
        form = _form_of(rule)
        demands = []
        for demand in _operands(form, "&&"):
            selected = (part[2] for part in _parts(demand) if part[0] in ("select", "has"))
            if not any(_implies(one, demand) for one in known) and new_names.isdisjoint(selected):
                demands.append(demand)
        if demands:
            yield rule, _OLD_SELF in _parts(form) and any(map(_fails_unchanged, demands))


def _form_of(rule: str) -> Form:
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
        return _called(node.function, [_form(argument, bound) for argument in node.arguments])
    if isinstance(node, Collection):
        return (
            "list" if node.keys is None else "map",
            *(_form(one, bound) for one in (*(node.keys or ()), *node.values)),
        )
    inner = (*bound, *node.variables)
    target, body = _form(node.target, bound), _form(node.body, inner)
    if node.macro == "exists":
        return "!", ("all", target, _negated(body), _TRUE)
    return node.macro, target, body, _form(node.condition, inner) if node.condition else _TRUE


def _called(function: str, arguments: list[Form]) -> Form:
    match function, arguments:
        case "!", [operand]:
            return _negated(operand)
        case "&&" | "||", _:
            operands = {part for argument in arguments for part in _operands(argument, function)}
            return (function, *sorted(operands, key=repr)) if len(operands) > 1 else operands.pop()
        case "?:", [condition, if_true, if_false] if if_false == _TRUE:
            return _called("||", [_negated(condition), if_true])
        case "in", [item, ("list", *choices)] if choices:
            return _called("||", [_called("==", [item, choice]) for choice in choices])
        case "==" | "!=", _:
            return (function, *sorted(arguments, key=repr))
        case ">" | ">=", _:
            return (_MIRRORED[function], *arguments[::-1])
    return (function, *arguments)


def _negated(form: Form) -> Form:
    if form[0] == "!":
        return tuple(form[1])
    if form[0] in ("&&", "||"):
        return _called(_OPPOSITES[form[0]], [_negated(part) for part in form[1:]])
    if form[0] in _OPPOSITES:
        return _called(_OPPOSITES[form[0]], list(form[1:]))
    return "!", form


def _operands(form: Form, operator: str) -> Form:
    return form[1:] if form[0] == operator else (form,)


def _implies(old: Form, new: Form) -> bool:
    """Whether all that passes one passes the other, so far as their forms show it."""
    if old == new:
        return True
    if old[0] == "||":
        return all(_implies(part, new) for part in old[1:])
    if new[0] == "&&":
        return all(_implies(old, part) for part in new[1:])
    if new[0] == "||" and any(_implies(old, part) for part in new[1:]):
        return True
    if old[0] == "&&":
        return any(_implies(part, new) for part in old[1:])
    if old[0] == new[0] == "all":
        return bool(old[1] == new[1]) and _implies(old[2], new[2])
    return _is_looser_bound(old, new)


def _is_looser_bound(old: Form, new: Form) -> bool:
    if not {old[0], new[0]} <= {"<", "<="}:
        return False
    for varying, fixed, sign in ((1, 2, 1), (2, 1, -1)):
        if old[varying] == new[varying] and old[fixed][:2] == new[fixed][:2] == ("literal", "int"):
            limits = [sign * form[fixed][2] - (form[0] == "<") for form in (old, new)]
            return bool(limits[0] <= limits[1])
    return old[1:] == new[1:] and old[0] == "<"


def _parts(form: Form) -> Iterator[Form]:
    yield form
    for part in form[1:]:
        if isinstance(part, tuple):
            yield from _parts(part)


def _field_names(schema: Schema) -> set[str]:
    def names(node: SchemaNode) -> list[str]:
        return list(fields_of(node.schema))

    return {name for _, name in SchemaWalk(names).find(schema)}


def _fails_unchanged(demand: Form) -> bool:
    """A part of a transition rule does if it ignores the old value, or wants the new one to differ from it."""
    if _OLD_SELF not in _parts(demand):
        return True
    return demand[0] in ("<", "!=") and repr(demand[1]).replace("oldSelf", "self") == repr(demand[2]).replace(
        "oldSelf", "self"
    )

"""Compares CEL rules as trees, which shows when one is only rewritten, split, widened, or about something new."""

from collections.abc import Iterator

from payload_lint.model.compatibility.forms import TRUE, Form, form_of, operands_of, parts_of
from payload_lint.model.compatibility.guards import without_guards
from payload_lint.model.compatibility.values import has_default, is_demanded
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.walk import SchemaNode, SchemaWalk, child_schema, rules_of
from payload_lint.release.kubernetes import Schema

_OLD_SELF: Form = ("name", "oldSelf")


def new_demands(old: Schema, new: Schema) -> Iterator[tuple[str, bool]]:
    """Each rule that may refuse what the old ones let pass, and whether it refuses even a value that is unchanged."""
    new_names, always_set = _field_names(new) - _field_names(old), _always_set(old, new)
    old_forms = [form_of(rule) for rule in rules_of(old)]
    old_parts = {part for form in old_forms for part in parts_of(form)}
    known = [TRUE]
    for form in old_forms:
        known += operands_of(without_guards(form, old_parts, always_set), "&&")
    for rule in (rule for rule in rules_of(new) if rule not in rules_of(old)):
        form = without_guards(form_of(rule), old_parts, always_set)
        demands = []
        for demand in operands_of(form, "&&"):
            selected = (part[2] for part in parts_of(demand) if part[0] in ("select", "has"))
            if not any(_implies(one, demand) for one in known) and new_names.isdisjoint(selected):
                demands.append(demand)
        if demands:
            yield rule, _OLD_SELF in parts_of(form) and any(map(_fails_unchanged, demands))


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


def _field_names(schema: Schema) -> set[str]:
    def names(node: SchemaNode) -> list[str]:
        return list(fields_of(node.schema))

    return {name for _, name in SchemaWalk(names).find(schema)}


def _always_set(old: Schema, new: Schema) -> set[str]:
    """The names of the fields that every object which fitted the old schema has, wherever they stand in it."""

    def left_out(node: SchemaNode) -> Iterator[str]:
        for name in fields_of(node.schema):
            if not is_demanded(node.schema, name) or (child_schema(node.schema, name) or {}).get("nullable"):
                yield name

    def without_default(node: SchemaNode) -> Iterator[str]:
        return (name for name in fields_of(node.schema) if not has_default(node.schema, name))

    optional = {name for _, name in SchemaWalk(left_out).find(old)}
    not_filled_in = {name for _, name in SchemaWalk(without_default).find(new)}
    return _field_names(old) - (optional & not_filled_in)


def _fails_unchanged(demand: Form) -> bool:
    """A part of a transition rule does if it ignores the old value, or wants the new one to differ from it."""
    if _OLD_SELF not in parts_of(demand):
        return True
    return demand[0] in ("<", "!=") and repr(demand[1]).replace("oldSelf", "self") == repr(demand[2]).replace(
        "oldSelf", "self"
    )

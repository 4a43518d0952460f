"""Finds a rule that cannot be run on an object which rightly leaves an optional field out."""

from collections.abc import Iterator
from typing import Any

from payload_lint.cel.checker import Checked
from payload_lint.cel.evaluator import evaluate
from payload_lint.cel.rules import broken_here
from payload_lint.cel.shapes import Shape
from payload_lint.cel.tree import Name, Select, nodes_in
from payload_lint.cel.values import Failure, Undecided
from payload_lint.model.schema.keywords import required_of
from payload_lint.model.schema.stored_values import with_defaults

_EMPTY: dict[str, Any] = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": [], "dyn": 0}


def unguarded_field(checked: Checked, shape: Shape) -> Iterator[tuple[str, int]]:
    """The field, and where the rule reads it, if it fails without the field and would pass were the field empty.

    The objects tried have what is required, and at most one more of the fields that the rule names. One that another
    rule refuses is not valid anyway. A rule that tests no field at all may be meant to require those that it reads.
    """
    reads = [node for node in nodes_in(checked.root) if isinstance(node, Select) and _is_self(node.operand)]
    named = {shape.field_names[node.field]: node for node in reads if node.field in shape.field_names}
    guarded = {node.field for node in reads if node.test or node.optional}
    if not guarded or guarded.issuperset(node.field for node in reads):
        return
    always = _least(shape)
    for name, node in named.items():
        field = shape.field(node.field)
        if name in always or node.field in guarded or field is None or field.kind not in _EMPTY:
            continue
        others = ({other: _least(shape.field(read.field))} for other, read in named.items() if other != name)
        for more in ({}, *others):
            value = always | more
            if _passes(checked, shape, value | {name: _EMPTY[field.kind]}) and _lacks(name, shape, value, checked):
                yield name, node.offset
                return


def _is_self(node: object) -> bool:
    return isinstance(node, Name) and node.name == "self"


def _least(shape: Shape | None) -> Any:
    """A small value, which need not meet the schema's bounds and patterns."""
    if shape is None:
        return {}
    if shape.schema.get("default") is not None:
        return with_defaults(shape.schema["default"], shape.schema)
    if type(shape.schema.get("enum")) is list and shape.schema["enum"]:
        return shape.schema["enum"][0]
    if shape.kind != "object":
        return "a" if shape.kind == "string" else _EMPTY.get(shape.kind)
    required = required_of(shape.schema)
    present = {
        key: name for key, name in shape.field_names.items() if name in required or "default" in shape.properties[name]
    }
    return {name: _least(shape.field(key)) for key, name in present.items()}


def _passes(checked: Checked, shape: Shape, value: dict[str, Any]) -> bool:
    try:
        return evaluate(checked, {"self": shape.value_of(value)}) is True
    except (Failure, Undecided):
        return False


def _lacks(name: str, shape: Shape, value: dict[str, Any], checked: Checked) -> bool:
    """Whether this rule fails for want of the field, and no rule says that the object is wrong."""
    broken = list(broken_here(shape, value, None))
    own = [one.failure for one in broken if one.checked.root is checked.root and one.failure]
    return all(one.failure for one in broken) and any(failure.missing.strip("_") == name for failure in own)

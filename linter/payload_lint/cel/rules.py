"""The validation rules of a CRD's schema: compiling one, and running them all on a value."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from payload_lint.cel.checker import Checked, Objects, check
from payload_lint.cel.evaluator import evaluate
from payload_lint.cel.shapes import Schema, Shape, escaped
from payload_lint.cel.tree import CompileError
from payload_lint.cel.types import DYN, Type, optional_of
from payload_lint.cel.values import NONE, UNKNOWN, Failure, Optional, Undecided
from payload_lint.util.wording import shortened

RULES = "x-kubernetes-validations"
KeyPath = tuple[str | int, ...]


class BrokenRule(NamedTuple):
    """A rule that a value does not pass. `failure` is set if the rule gives no answer at all."""

    path: KeyPath
    entry: dict[str, Any]
    checked: Checked
    failure: Failure | None = None

    @property
    def is_transition(self) -> bool:
        return "oldSelf" in self.checked.names

    @property
    def fault(self) -> str:
        """What the value does, in words that follow its name."""
        rule = shortened(" ".join(str(self.entry.get("rule")).split()))
        if self.failure:
            return f"makes the rule `{rule}` fail: {self.failure}"
        return f"breaks the rule `{rule}`"


def entries_of(schema: Schema) -> list[tuple[int, dict[str, Any]]]:
    """The rules on a part of a schema, each with its position."""
    entries = schema.get(RULES)
    if type(entries) is not list:
        return []
    return [(position, entry) for position, entry in enumerate(entries) if type(entry) is dict]


def compiled(text: str, wanted: Type, shape: Shape, has_optional_old_self: bool = False) -> Checked:
    """Raises CompileError."""
    own = shape.type or DYN
    checked = check(text, {"self": own, "oldSelf": optional_of(own) if has_optional_old_self else own}, Objects(shape))
    if checked.type != wanted:
        raise CompileError(f"it must give {wanted}, not {checked.type}")
    return checked


def broken_rules(shape: Shape, value: Any, old: Any = None, path: KeyPath = ()) -> Iterator[BrokenRule]:
    """The rules at and below a shape that refuse a value, which takes the place of an `old` one unless that is None."""
    if value is None or value is UNKNOWN:
        return
    if RULES in shape.schema and shape.type:
        yield from broken_here(shape, value, old, path)
    if type(value) is dict:
        olds = old if type(old) is dict else {}
        for key, item in value.items():
            part = shape.item or shape.field(escaped(key))
            if part:
                yield from broken_rules(part, item, olds.get(key), (*path, key))
    elif type(value) is list and shape.item:
        for position, item in enumerate(value):
            yield from broken_rules(shape.item, item, _same_item(shape, item, old), (*path, position))


def broken_here(shape: Shape, value: Any, old: Any, path: KeyPath = ()) -> Iterator[BrokenRule]:
    """A rule that does not compile, or that we cannot decide, refuses nothing."""
    for _, entry in entries_of(shape.schema):
        is_optional = entry.get("optionalOldSelf") is True
        try:
            checked = compiled(str(entry.get("rule")), Type("bool"), shape, is_optional)
        except CompileError:
            continue
        variables = {"self": shape.value_of(value), "oldSelf": shape.value_of(old)}
        if is_optional:
            variables["oldSelf"] = NONE if old is None else Optional(True, variables["oldSelf"])
        elif old is None and "oldSelf" in checked.names:
            continue
        try:
            if evaluate(checked, variables) is False:
                yield BrokenRule(path, entry, checked)
        except Failure as failure:
            yield BrokenRule(path, entry, checked, failure)
        except Undecided:
            continue


def _same_item(shape: Shape, item: Any, old: Any) -> Any:
    """The item of the old list that has the same keys. Only the items of a map list can be matched like this."""
    keys = shape.schema.get("x-kubernetes-list-map-keys")
    if type(keys) is not list or type(old) is not list or type(item) is not dict:
        return None
    candidates = (other for other in old if type(other) is dict)
    return next((other for other in candidates if all(other.get(str(key)) == item.get(str(key)) for key in keys)), None)

"""The one walk over a schema. A node knows its ancestors, and the same place in an older schema if there is one.

Any keyword of a CRD's schema may be malformed. Schemas are most of a payload's bytes, so this avoids Fields.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, Self, TypeVar

from payload_lint.model.schema.keywords import ENVELOPE, OPEN, fields_of, keeps_unknown
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.kubernetes import Schema

T = TypeVar("T")
Steps = tuple[str, ...]  # from a schema to one of its children: ("properties", NAME), ITEMS or VALUES

ITEMS: Steps = ("items",)
VALUES: Steps = ("additionalProperties",)
OTHER_KEY = "\0"  # one that no schema names
ANYTHING: Schema = {OPEN: True}
_SCALARS = ("string", "integer", "boolean")


class SchemaNode:
    """One part of a schema. `old` is the same part of the schema that it is paired with, if that has it."""

    __slots__ = ("old", "parent", "schema", "steps")

    def __init__(
        self, schema: Schema, old: Schema | None = None, parent: Self | None = None, steps: Steps = ()
    ) -> None:
        self.schema = schema
        self.old = old
        self.parent = parent
        self.steps = steps

    def lineage(self) -> list[Self]:
        """The root, and each node on the way down to this one."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    @property
    def path(self) -> tuple[str, ...]:
        """Its key path within the schema."""
        return tuple(step for node in self.lineage() for step in node.steps)

    @property
    def value_path(self) -> str:
        """Where its values are in an object, as in `spec.ports[*].name`."""
        steps = [f".{node.steps[1]}" if len(node.steps) == 2 else "[*]" for node in self.lineage()[1:]]
        return "".join(steps).removeprefix(".")

    @property
    def field_name(self) -> str:
        """The name of the nearest field, which the root has none of."""
        names = [node.steps[1] for node in self.lineage() if len(node.steps) == 2]
        return names[-1] if names else ""


def is_in_map(node: SchemaNode) -> bool:
    """Whether a node describes the values of a map, or a part of them. The server does not check the defaults there."""
    return any(outer.steps == VALUES for outer in node.lineage())


def steps_to(schema: Schema, key: str | int) -> Steps:
    """The way to the part of a schema that describes a key of a mapping, or a position in a list."""
    if isinstance(key, int):
        return ITEMS
    if key in fields_of(schema):
        return ("properties", key)
    return VALUES


def part_of(schema: Schema, steps: Steps) -> Schema | None:
    """The items of a list keep their unknown fields if the list says so."""
    holder = fields_of(schema) if len(steps) == 2 else schema
    part = holder.get(steps[-1])
    if type(part) is not dict:
        return None
    return part | ANYTHING if steps == ITEMS and schema.get(OPEN) else part


def is_in_open_list(node: SchemaNode) -> bool:
    """Whether a node describes the items of a list that keeps their unknown fields."""
    if node.parent is None or node.steps != ITEMS:
        return False
    return bool(node.parent.schema.get(OPEN)) or is_in_open_list(node.parent)


def child_schema(schema: Schema, step: str | int) -> Schema | None:
    """The schema of a key, or of a list's items."""
    return part_of(schema, steps_to(schema, step))


def schema_at(schema: Schema, path: KeyPath) -> Schema:
    """The part of a schema that describes a key path; empty if there is none."""
    for step in path:
        schema = child_schema(schema, step) or {}
    return schema


def rules_of(schema: Schema) -> list[str]:
    """The text of each CEL rule on a part of a schema."""
    entries = schema.get("x-kubernetes-validations")
    if type(entries) is not list:
        return []
    return [entry["rule"] for entry in entries if type(entry) is dict and type(entry.get("rule")) is str]


class SchemaWalk(Generic[T]):
    """Runs one check on each node of some schemas, parents first.

    CRDs repeat much of each other, and what is repeated is decoded into one object. A part in which the check has
    found nothing is therefore not visited again, unless `context` differs: that gives whatever the check reads of
    the node's ancestors. Without a pair, a scalar that has only a description is passed over; with one, so is any
    part that is new or unchanged.
    """

    def __init__(
        self, check: Callable[[SchemaNode], Iterable[T]], context: Callable[[SchemaNode], Hashable] | None = None
    ) -> None:
        self._check = check
        self._context = context
        self._clean: dict[Hashable, SchemaNode] = {}  # a node keeps its schemas alive, so their ids are not reused

    def find(self, schema: Schema, old: Schema | None = None) -> list[tuple[SchemaNode, T]]:
        """What the check finds, each with its node."""
        results: list[tuple[SchemaNode, T]] = []
        if schema:
            self._visit(SchemaNode(schema, old), results)
        return results

    def _visit(self, node: SchemaNode, results: list[tuple[SchemaNode, T]]) -> None:
        key: Hashable = id(node.schema)
        if node.old is not None or self._context:
            key = (key, id(node.old), self._context and self._context(node))
        if key in self._clean:
            return
        count = len(results)
        for one in self._check(node):
            results.append((node, one))
        for child in _children(node) if node.old is None else _changed_children(node):
            self._visit(child, results)
        if len(results) == count:
            self._clean[key] = node


def _children(node: SchemaNode) -> list[SchemaNode]:
    schema = node.schema
    if schema.get("type") == "string":
        return []
    children = []
    for name, field in fields_of(schema).items():
        if type(field) is dict and not (len(field) == 2 and "description" in field and field.get("type") in _SCALARS):
            children.append(SchemaNode(field, None, node, ("properties", name)))
    if type(schema.get("items")) is dict:
        children.append(SchemaNode(schema["items"], None, node, ITEMS))
    if type(schema.get("additionalProperties")) is dict:
        children.append(SchemaNode(schema["additionalProperties"], None, node, VALUES))
    return children


def _changed_children(node: SchemaNode) -> Iterator[SchemaNode]:
    """The parts that describe one key are a pair, whether each does so as a field or as any key of a map."""
    old = node.old or {}
    keys: list[str | int] = [*dict.fromkeys([*fields_of(node.schema), *fields_of(old), OTHER_KEY]), 0]
    for key in keys:
        steps = steps_to(node.schema, key)
        part = part_of(node.schema, steps)
        old_part = part_of(old, steps_to(old, key))
        if old_part is None and keeps_unknown(old) and key not in ENVELOPE:
            old_part = ANYTHING
        if part is not None and old_part is not None and part != old_part:
            yield SchemaNode(part, old_part, node, steps)

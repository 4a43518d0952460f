"""Follows a value down its schema, as the API server does.

This itself finds unknown and missing fields, for which Kubernetes has rules of its own. For values it is a quick
first pass: one that is not plainly valid goes to jsonschema, which decides, and is imported only then.
"""

import json
from typing import Any, Literal, NamedTuple, Self

from payload_lint.model.schema.keywords import complaints, describe, missing, plainly_valid, prunes, trivial_types
from payload_lint.model.schema.walk import SchemaNode, Steps, part_of, steps_to
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.kubernetes import Schema
from payload_lint.util.go_formats import TEXT_FORMATS

# "unknown": the schema has no such field. "type": Go cannot decode the value. "missing": a required field is absent.
# "value": the value is decoded, and then refused. "rule": a CEL rule refuses it.
ViolationKind = Literal["unknown", "type", "missing", "value", "rule"]


class SchemaFault(NamedTuple):
    kind: ViolationKind
    path: KeyPath
    message: str = ""


class _Node(SchemaNode):
    """A node with what it takes to be visited thousands of times. Its children are prepared on demand."""

    __slots__ = ("_by_steps", "children", "leaves", "passed", "trivial")

    def __init__(
        self, schema: Schema, old: Schema | None = None, parent: Self | None = None, steps: Steps = ()
    ) -> None:
        super().__init__(schema, old, parent, steps)
        self.trivial = trivial_types(schema)
        self._by_steps: dict[Steps, _Node | None] = {}  # all the keys of a map share one child
        self.children: dict[str | int, _Node | None] = {}  # by key; a list's items are under 0
        self.leaves: dict[str | int, frozenset[type]] = {}  # by key, the types of value that need no look
        self.passed: dict[int, Any] = {}  # by id, the parts of CRDs that are valid here, as repeated ones are shared

    def prepare(self, key: str | int) -> None:
        steps = steps_to(self.schema, key)
        if steps not in self._by_steps:
            self._by_steps[steps] = self._new_child(steps)
        child = self.children[key] = self._by_steps[steps]
        if child:
            self.leaves[key] = child.trivial - {dict, list}

    def _new_child(self, steps: Steps) -> Self | None:
        """A built-in schema may contain itself. It then leads back to the ancestor, which keeps the nodes few."""
        child = self.child(steps)
        if child is None:
            return None
        return next(node for node in child.lineage() if node.schema is child.schema)


class Validator:
    """Validates values against schemas.

    With `go_types`, the schemas are those of built-in kinds, where a null or a zero value counts as absent. Without
    it they come from CRDs, and may be malformed.
    """

    def __init__(self, go_types: bool) -> None:
        self._go_types = go_types
        self._roots: dict[int, _Node] = {}  # a node keeps its schema alive, so the id is not reused

    def validate(self, value: Any, schema: Schema) -> list[SchemaFault]:
        if id(schema) not in self._roots:
            self._roots[id(schema)] = _Node(schema)
        return self._faults(value, self._roots[id(schema)])

    def _faults(self, value: Any, node: _Node) -> list[SchemaFault]:
        """Paths are put together on the way back, as hardly any is needed."""
        kind = type(value)
        found: list[SchemaFault] = []
        if kind not in node.trivial and not plainly_valid(value, node.schema, self._go_types):
            found += [SchemaFault(fault, (), text) for fault, text in complaints(value, node.schema, self._go_types)]
        if kind is dict:
            self._add_from_mapping(value, node, found)
        elif kind is list:
            self._add_from_list(value, node, found)
            if not self._go_types:
                found += _repeated_items(value, node.schema)
        elif kind is str and not self._go_types and "format" in node.schema:
            found += _wrong_format(value, str(node.schema["format"]))
        return found

    def _add_from_mapping(self, value: dict[str, Any], node: _Node, found: list[SchemaFault]) -> None:
        schema, children, leaves = node.schema, node.children, node.leaves
        if "required" in schema:
            found += [SchemaFault("missing", (key,), "is required") for key in missing(value, schema, self._go_types)]
        for key, item in value.items():
            if type(item) in leaves.get(key, ()):
                continue
            if key not in children:
                node.prepare(key)
            child = children[key]
            if child is None:
                if prunes(schema, key):
                    found.append(SchemaFault("unknown", (key,)))
            elif item is not None and id(item) not in child.passed:
                inner = self._faults(item, child)
                if inner:
                    found += _under(key, inner)
                elif type(item) is dict and "properties" in item:
                    child.passed[id(item)] = item

    def _add_from_list(self, value: list[Any], node: _Node, found: list[SchemaFault]) -> None:
        if 0 not in node.children:
            node.prepare(0)
        child = node.children[0]
        if child is None:
            return
        for index, item in enumerate(value):
            if type(item) not in node.leaves[0]:
                inner = self._faults(item, child)
                if inner:
                    found += _under(index, inner)


def _wrong_format(text: str, name: str) -> list[SchemaFault]:
    check = TEXT_FORMATS.get(name.replace("-", ""))
    if check is None or check(text):
        return []
    return [SchemaFault("value", (), f"is {describe(text)}, which is not in the format {name}")]


def _repeated_items(items: list[Any], schema: Schema) -> list[SchemaFault]:
    """A set may not repeat an item, nor a map list the keys of one. A key that is absent has its default."""
    kind, names = schema.get("x-kubernetes-list-type"), schema.get("x-kubernetes-list-map-keys")
    keys = items
    if kind == "map" and type(names) is list:
        fields = [(str(name), schema_at(schema, (0, str(name))).get("default")) for name in names]
        keys = [[item.get(*field) for field in fields] if type(item) is dict else item for item in items]
    elif kind != "set":
        return []
    first: dict[str, int] = {}
    repeats = [n for n, key in enumerate(keys) if first.setdefault(json.dumps(key, sort_keys=True), n) != n]
    return [SchemaFault("value", (position,), f"repeats an earlier item of the {kind} list") for position in repeats]


def _under(step: str | int, found: list[SchemaFault]) -> list[SchemaFault]:
    return [SchemaFault(kind, (step, *path), message) for kind, path, message in found]


def child_schema(schema: Schema, step: str | int) -> Schema | None:
    """The schema of a key, or of a list's items."""
    return part_of(schema, steps_to(schema, step))


def schema_at(schema: Schema, path: KeyPath) -> Schema:
    """The part of a schema that describes a key path; empty if there is none."""
    for step in path:
        schema = child_schema(schema, step) or {}
    return schema

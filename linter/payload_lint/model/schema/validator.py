"""Walks a value beside its schema, as the API server does.

The walk itself finds unknown and missing fields, for which Kubernetes has rules of its own. For values it is a quick
first pass: one that is not plainly valid goes to jsonschema, which decides, and is imported only then.
"""

from typing import Any, Literal, NamedTuple

from payload_lint.model.schema.keywords import complaints, fields_of, missing, plainly_valid, trivial_types
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.kubernetes import Schema

ENVELOPE = ("apiVersion", "kind", "metadata")  # what every object has, whatever its schema says

# "unknown": the schema has no such field. "type": Go cannot decode the value. "missing": a required field is absent.
# "value": the value is decoded, and then refused.
ViolationKind = Literal["unknown", "type", "missing", "value"]


class Mismatch(NamedTuple):
    kind: ViolationKind
    path: KeyPath
    message: str = ""


class _Node:
    """A schema node, prepared for a walk that visits it thousands of times. Its children are prepared on demand."""

    __slots__ = ("children", "leaves", "schema", "trivial", "valid")

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.trivial = trivial_types(schema)
        self.children: dict[str | None, _Node | None] = {}
        self.leaves: dict[str | None, frozenset[type]] = {}  # by child, the types that need no look
        self.valid: dict[int, Any] = {}  # by id, the parts of CRDs that have passed, as repeated ones are shared


class Validator:
    """Validates values against schemas.

    With `go_types`, the schemas are those of built-in kinds, where a null or a zero value counts as absent. Without
    it they come from CRDs, and may be malformed.
    """

    def __init__(self, go_types: bool) -> None:
        self._go_types = go_types
        self._nodes: dict[int, _Node] = {}

    def validate(self, value: Any, schema: Schema) -> list[Mismatch]:
        return self._walk(value, self._node(schema))

    def _walk(self, value: Any, node: _Node) -> list[Mismatch]:
        """Paths are put together on the way back, as hardly any is needed."""
        kind, schema, children, leaves = type(value), node.schema, node.children, node.leaves
        found: list[Mismatch] = []
        if kind not in node.trivial and not plainly_valid(value, schema, self._go_types):
            found += [Mismatch(fault, (), text) for fault, text in complaints(value, schema, self._go_types)]
        if kind is dict:
            if "required" in schema:
                found += [Mismatch("missing", (key,), "is required") for key in missing(value, schema, self._go_types)]
            for key, item in value.items():
                if type(item) in leaves.get(key, ()):
                    continue
                child = children[key] if key in children else self._child(node, key)
                if child is None:
                    if prunes(schema, key):
                        found.append(Mismatch("unknown", (key,)))
                elif item is not None and id(item) not in child.valid:
                    if inner := self._walk(item, child):
                        found += _under(key, inner)
                    elif type(item) is dict and "properties" in item:
                        child.valid[id(item)] = item
        elif kind is list and (child := children[None] if None in children else self._child(node, None)):
            for index, item in enumerate(value):
                if type(item) not in leaves[None] and (inner := self._walk(item, child)):
                    found += _under(index, inner)
        return found

    def _child(self, node: _Node, key: str | None) -> _Node | None:
        schema = child_schema(node.schema, 0 if key is None else key)
        child = node.children[key] = None if schema is None else self._node(schema)
        if child:
            node.leaves[key] = child.trivial - {dict, list}
        return child

    def _node(self, schema: Schema) -> _Node:
        if id(schema) not in self._nodes:  # the node keeps the schema alive, so its id is not reused
            self._nodes[id(schema)] = _Node(schema)
        return self._nodes[id(schema)]


def _under(step: str | int, found: list[Mismatch]) -> list[Mismatch]:
    return [Mismatch(kind, (step, *path), message) for kind, path, message in found]


def prunes(schema: Schema, key: str) -> bool:
    """Whether a key that the schema does not describe is dropped."""
    if schema.get("x-kubernetes-preserve-unknown-fields") or schema.get("additionalProperties") is True:
        return False
    embedded = schema.get("x-kubernetes-embedded-resource") and key in ENVELOPE
    return not embedded and ("properties" in schema or schema.get("type") == "object")


def child_schema(schema: Schema, step: str | int) -> Schema | None:
    """The schema of a key, or of a list's items."""
    if type(step) is int:
        child = schema.get("items")
    else:
        child = fields_of(schema).get(str(step), schema.get("additionalProperties"))
    return child if type(child) is dict else None


def schema_at(schema: Schema, path: KeyPath) -> Schema:
    """The part of a schema that describes a key path; empty if there is none."""
    for step in path:
        schema = child_schema(schema, step) or {}
    return schema

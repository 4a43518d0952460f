"""Walks a value beside its schema, as the API server does.

The walk itself finds unknown fields, which Kubernetes prunes rather than validates. For the rest it is a quick first
pass: a value that is not plainly valid goes to jsonschema, which has the last word and is only then imported.
"""

from typing import Any, Literal, NamedTuple

from payload_lint.model.keywords import KEYWORDS, complaints, plainly_valid
from payload_lint.read.documents import KeyPath
from payload_lint.release.tables import Schema

_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", dict: "object", list: "array"}
_STRING: Schema = {"type": "string"}
_EMBEDDED = ("apiVersion", "kind", "metadata")

# unknown: no such field.   type: Go cannot decode it.   missing: a required field.   value: decoded, then refused.
Departure = Literal["unknown", "type", "missing", "value"]


class Deviation(NamedTuple):
    kind: Departure
    path: KeyPath
    message: str = ""


def survey(value: Any, schema: Schema, go_types: bool) -> list[Deviation]:
    """With `go_types`, a null or a zero value counts as absent; else the schema is a CRD's, and may be malformed."""
    found: list[Deviation] = []
    path: list[str | int] = []

    def walk(value: Any, schema: Schema) -> None:
        kind = type(value)
        trivial = schema.get("type") == _TYPES.get(kind) and KEYWORDS.isdisjoint(schema)
        if not trivial and not plainly_valid(value, schema, go_types):
            found.extend(Deviation(k, (*path, *rest), text) for k, rest, text in complaints(value, schema, go_types))
        if kind is dict:
            fields = schema.get("properties")
            others = schema.get("additionalProperties")
            if type(fields) is not dict:
                fields = {}
            for key, item in value.items():
                child = fields.get(key, others)
                if type(child) is not dict:
                    if child is None and _prunes(schema, key):
                        found.append(Deviation("unknown", (*path, key)))
                elif item is not None and (type(item) is not str or child != _STRING):
                    path.append(key)
                    walk(item, child)
                    path.pop()
        elif kind is list and type(child := schema.get("items")) is dict:
            for index, item in enumerate(value):
                if type(item) is not str or child != _STRING:
                    path.append(index)
                    walk(item, child)
                    path.pop()

    walk(value, schema)
    return found


def _prunes(schema: Schema, key: str) -> bool:
    if schema.get("x-kubernetes-preserve-unknown-fields") or (
        "properties" not in schema and schema.get("type") != "object"
    ):
        return False
    return not (schema.get("x-kubernetes-embedded-resource") and key in _EMBEDDED)


def schema_at(schema: Schema, path: KeyPath) -> Schema:
    """The part of a schema that describes a key path; empty if there is none."""
    node: Any = schema
    for step in path:
        fields = node.get("properties") if type(node.get("properties")) is dict else {}
        node = node.get("items") if type(step) is int else fields.get(step, node.get("additionalProperties"))
        if type(node) is not dict:
            return {}
    return node  # type: ignore[no-any-return]

"""CRD schemas cut down to their fields, types, defaults and plain constraints, with equal parts stored once."""

import json
from collections.abc import Sequence
from typing import Any

from payload_lint.model.schema.custom import PLAIN_CONSTRAINTS
from payload_lint.release.kubernetes import Schema

Shape = dict[str, Any]
_FLAGS = {
    "open": "x-kubernetes-preserve-unknown-fields",
    "embedded": "x-kubernetes-embedded-resource",
    "int_or_string": "x-kubernetes-int-or-string",
    "nullable": "nullable",
}
# These keep their names. CEL rules and choices between schemas are left out, as they are large.
_KEYWORD_TYPES: dict[str, tuple[type, ...]] = {**PLAIN_CONSTRAINTS, "type": (str,), "required": (list,)}
_CHILDREN = {"items": "items", "values": "additionalProperties"}


class Shapes:
    """A growing list of shapes, each of which refers only to shapes before it."""

    def __init__(self) -> None:
        self.all: list[Shape] = []
        self._positions: dict[str, int] = {}

    def add(self, schema: Any) -> int:
        """The position of a schema's shape."""
        schema = schema if type(schema) is dict else {}
        shape: Shape = {flag: True for flag, keyword in _FLAGS.items() if schema.get(keyword) is True}
        shape |= {key: schema[key] for key, types in _KEYWORD_TYPES.items() if type(schema.get(key)) in types}
        if schema.get("default") is not None:
            shape["default"] = schema["default"]
        shape |= {name: self.add(schema[keyword]) for name, keyword in _CHILDREN.items() if schema.get(keyword)}
        if type(fields := schema.get("properties")) is dict:
            shape["fields"] = {name: self.add(field) for name, field in sorted(fields.items())}
        position = self._positions.setdefault(json.dumps(shape), len(self.all))
        if position == len(self.all):
            self.all.append(shape)
        return position


def expand(shapes: Sequence[Shape], root: int) -> Schema:
    """The schema that a shape stands for."""
    schemas: dict[int, Schema] = {root: {}}
    pending = [root]

    def schema_of(position: int) -> Schema:
        if position not in schemas:
            schemas[position] = {}
            pending.append(position)
        return schemas[position]

    while pending:
        shape, schema = shapes[pending[-1]], schemas[pending.pop()]
        schema |= {keyword: True for flag, keyword in _FLAGS.items() if flag in shape}
        schema |= {keyword: schema_of(shape[name]) for name, keyword in _CHILDREN.items() if name in shape}
        schema |= {key: shape[key] for key in (*_KEYWORD_TYPES, "default") if key in shape}
        if "fields" in shape:
            schema["properties"] = {name: schema_of(position) for name, position in shape["fields"].items()}
    return schemas[root]

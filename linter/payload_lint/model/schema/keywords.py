"""Reads the keywords of a schema, any of which may be malformed in a CRD."""

import json
from typing import Any

from payload_lint.read.templates.unknowns import is_open, is_unknown
from payload_lint.release.kubernetes import Schema
from payload_lint.util.wording import shortened

ENVELOPE = ("apiVersion", "kind", "metadata")  # what every object has, whatever its schema says
OPEN = "x-kubernetes-preserve-unknown-fields"
EMBEDDED = "x-kubernetes-embedded-resource"
LIST_TYPE = "x-kubernetes-list-type"
MAP_KEYS = "x-kubernetes-list-map-keys"
_PROSE = ("description", "message")

# The Python types of the values of each type in a schema.
PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "object": (dict,),
    "array": (list,),
}


def fields_of(schema: Schema) -> Schema:
    """A schema's properties; none if it is malformed."""
    fields = schema.get("properties")
    return fields if type(fields) is dict else {}


def keeps_unknown(schema: Schema) -> bool:
    return bool(schema.get(OPEN)) or schema.get("additionalProperties") is True


def as_resource(schema: Schema) -> Schema:
    """The schema of a version of a CRD. The server treats its root as it does an embedded resource."""
    return schema | {EMBEDDED: True}


def is_envelope(schema: Schema, key: str | int) -> bool:
    """Whether a key is one that every resource has, and that is kept whatever the schema says of it."""
    return key in ENVELOPE and bool(schema.get(EMBEDDED))


def prunes(schema: Schema, key: str) -> bool:
    """Whether a key that the schema does not describe is surely dropped."""
    fields = schema.get("properties")
    if is_open(schema) or is_open(fields) or is_unknown(fields_of(schema).get(key, schema.get("additionalProperties"))):
        return False
    if keeps_unknown(schema) or is_envelope(schema, key):
        return False
    return "properties" in schema or schema.get("type") == "object"


def is_partly_unknown(schema: Schema) -> bool:
    """Whether anything in a schema is up to an operator's code, other than its descriptions and messages."""
    parts: list[Any] = [schema]
    for part in parts:
        if type(part) is dict:
            parts += [value for key, value in part.items() if key not in _PROSE or type(value) is dict]
        elif type(part) is list:
            parts += part
    return any(map(is_unknown, parts))


def describe(value: Any) -> str:
    """A value, for a message."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return "a list"
    return shortened(json.dumps(value, ensure_ascii=False), 60)


def declared_types(schema: Schema) -> list[str]:
    if schema.get("x-kubernetes-int-or-string"):
        return ["integer", "string"]
    declared = schema.get("type")
    if type(declared) is not list:
        declared = [declared]
    return [name for name in declared if type(name) is str and name in PYTHON_TYPES]


def format_of(schema: Schema) -> str:
    """A schema's format as the server looks it up, without hyphens; or nothing."""
    name = schema.get("format")
    return name.replace("-", "") if type(name) is str else ""


def required_of(schema: Schema) -> list[str]:
    """A schema's required fields; none if it is malformed."""
    required = schema.get("required")
    if type(required) is not list:
        return []
    return [name for name in required if type(name) is str]

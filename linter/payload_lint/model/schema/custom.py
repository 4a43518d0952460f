"""Checks a custom resource, or a part of one, against its CRD's schema, as the API server does."""

from collections.abc import Iterator
from typing import Any

from payload_lint.model.schema.json_schema import BOUNDS, SchemaFault, schema_faults, unknown_value_faults
from payload_lint.model.schema.keywords import LIST_TYPE, MAP_KEYS, declared_types, prunes, required_of
from payload_lint.model.schema.stored_values import with_defaults
from payload_lint.model.schema.walk import child_schema
from payload_lint.read.templates.unknowns import UnknownValue, holds_unknown, is_open, is_unknown
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.kubernetes import Schema

# The keywords that go to jsonschema as they are, each with the types that it has if it is well formed.
# No other is passed on. In particular, a `$ref` must never be fetched.
PLAIN_CONSTRAINTS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys((*BOUNDS, "multipleOf"), (int, float)),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum"), (bool,)),
    **dict.fromkeys(("pattern", "format", LIST_TYPE), (str,)),
    **dict.fromkeys(("enum", MAP_KEYS), (list,)),
}


def custom_faults(value: Any, schema: Schema) -> list[SchemaFault]:
    """The fields that the server drops, and what it refuses once it has dropped them and filled in the defaults."""
    stored = with_defaults(value, schema)
    refusals = schema_faults(stored, _as_json_schema(schema, stored))
    return [*(fault for fault in refusals if _is_about_written_value(fault, value)), *_other_faults(value, schema)]


def _as_json_schema(schema: Schema, value: Any) -> Schema:
    """The parts of an OpenAPI schema that bear on a value. A malformed keyword is the CRD's fault, and is left out."""
    if value is None and (schema.get("nullable") or "type" not in schema or "default" in schema):
        return {}
    if is_unknown(value):
        return {}
    converted = {key: rule for key, rule in schema.items() if type(rule) in PLAIN_CONSTRAINTS.get(key, ())}
    if is_open(value):
        converted = {key: rule for key, rule in converted.items() if key not in (*BOUNDS, "enum")}
    converted |= {"type": declared_types(schema), "required": required_of(schema)}
    for keyword in ("type", "enum", "multipleOf", MAP_KEYS):  # empty or in part, these would refuse too much
        if not converted.get(keyword) or is_open(converted[keyword]):
            converted.pop(keyword, None)

    parts = {step: _as_json_schema(child_schema(schema, step) or {}, part) for step, part in _parts_of(value)}
    if type(value) is list:
        converted["items"] = list(parts.values())
    else:
        converted["properties"] = parts
    return converted | _junctors(schema, value)


def _junctors(schema: Schema, value: Any) -> Schema:
    junctors: Schema = {}
    for keyword in ("allOf", "anyOf", "oneOf"):
        branches = schema.get(keyword)
        if branches and type(branches) is list and all(type(branch) is dict for branch in branches):
            junctors[keyword] = [_as_json_schema(branch, value) for branch in branches]
    if type(schema.get("not")) is dict:
        junctors["not"] = _as_json_schema(schema["not"], value)
    if junctors and holds_unknown([value, schema.get("oneOf"), schema.get("not")]):
        # A branch that may hold is passed, though it may also fail.
        junctors.pop("not", None)
        if "oneOf" in junctors:
            junctors["allOf"] = [*junctors.get("allOf", []), {"anyOf": junctors.pop("oneOf")}]
    return junctors


def _other_faults(value: Any, schema: Schema, path: KeyPath = ()) -> Iterator[SchemaFault]:
    """What jsonschema does not see: the fields that the schema lacks, and values that are not known in full."""
    if type(value) is UnknownValue:
        yield from (fault._replace(path=path) for fault in unknown_value_faults(value, schema))
    for step, part in _parts_of(value):
        part_schema = child_schema(schema, step)
        if part_schema is not None:
            yield from _other_faults(part, part_schema, (*path, step))
        elif type(step) is str and prunes(schema, step):
            yield SchemaFault("unknown", (*path, step))


def _is_about_written_value(fault: SchemaFault, value: Any) -> bool:
    """A fault within a default is the CRD's."""
    path = fault.path[:-1] if fault.kind == "missing" else fault.path
    for step in path:
        if type(value) is dict and value.get(step) is None:
            return False
        value = value[step]
    return True


def _parts_of(value: Any) -> Iterator[tuple[str | int, Any]]:
    """The entries of a mapping, or the items of a list by position."""
    if type(value) is dict:
        yield from value.items()
    elif type(value) is list:
        yield from enumerate(value)

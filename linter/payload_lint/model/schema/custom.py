"""Checks a custom resource, or a part of one, against its CRD's schema, as the API server does."""

from collections.abc import Iterator
from typing import Any

from payload_lint.model.schema.json_schema import BOUNDS, SchemaFault, schema_faults, unknown_value_faults
from payload_lint.model.schema.keywords import (
    LIST_TYPE,
    MAP_KEYS,
    declared_types,
    format_of,
    is_envelope,
    prunes,
    required_of,
)
from payload_lint.model.schema.stored_values import with_defaults
from payload_lint.model.schema.walk import VALUES, child_schema, steps_to
from payload_lint.read.templates.unknowns import UnknownValue, holds_unknown, is_open, is_unknown
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.kubernetes import Schema
from payload_lint.util.go_formats import EXACT_FORMATS, TEXT_FORMATS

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
    return faults_as_stored(value, with_defaults(value, schema), schema)


def faults_as_stored(written: Any, stored: Any, schema: Schema) -> list[SchemaFault]:
    """The same, where the server validates `stored` in the place of `written`."""
    refusals = schema_faults(stored, _as_json_schema(schema, stored))
    refusals = [fault for fault in refusals if not _is_fault_of_crd(fault, written, schema)]
    return [*refusals, *_other_faults(written, schema)]


def default_faults(schema: Schema) -> list[SchemaFault]:
    """Why the server refuses a CRD for a default. It does not fill in the defaults of its fields."""
    default = schema.get("default")
    return [] if default is None else faults_as_stored(default, default, _as_defaults_see_it(schema))


def _as_defaults_see_it(schema: Any) -> Any:
    """A default may repeat the items of a set, and must have a `type` that int-or-string overrides for a resource."""
    if type(schema) is not dict:
        return schema
    ignored = (LIST_TYPE, "x-kubernetes-int-or-string") if type(schema.get("type")) is str else ()
    return {key: _as_defaults_see_it(part) for key, part in schema.items() if key not in ignored}


def _as_json_schema(schema: Schema, value: Any) -> Schema:
    """The parts of an OpenAPI schema that bear on a value. A malformed keyword is the CRD's fault, and is left out."""
    if is_unknown(value):
        return {}
    converted = {key: rule for key, rule in schema.items() if type(rule) in PLAIN_CONSTRAINTS.get(key, ())}
    if is_open(value):
        converted = {key: rule for key, rule in converted.items() if key not in (*BOUNDS, "enum")}
    converted |= {"type": _types_for(value, schema), "required": required_of(schema)}
    for keyword in ("type", "enum", "multipleOf", MAP_KEYS):  # empty or in part, these would refuse too much
        if not converted.get(keyword) or is_open(converted[keyword]):
            converted.pop(keyword, None)
    if value is None:
        return converted

    parts = {step: _as_json_schema(child_schema(schema, step) or {}, part) for step, part in _parts_of(value)}
    if type(value) is list:
        converted["items"] = list(parts.values())
    else:
        converted["properties"] = parts
    return converted | _junctors(schema, value)


def _types_for(value: Any, schema: Schema) -> list[str]:
    """The types that the server holds a value to. Under a format of text, it lets any list pass."""
    if value is None and schema.get("nullable"):
        return []
    if type(value) is float and value.is_integer() and "integer" in declared_types(schema):
        return []
    if type(value) is list and declared_types(schema) == ["string"] and format_of(schema) in TEXT_FORMATS:
        return []
    return declared_types(schema)


def _junctors(schema: Schema, value: Any) -> Schema:
    junctors: Schema = {}
    for keyword in ("allOf", "anyOf", "oneOf"):
        branches = schema.get(keyword)
        if branches and type(branches) is list and all(type(branch) is dict for branch in branches):
            junctors[keyword] = [_as_json_schema(branch, value) for branch in branches]
    if type(schema.get("not")) is dict:
        junctors["not"] = _as_json_schema(schema["not"], value)
    may_fail_for_passing = [schema.get("oneOf"), schema.get("not")]
    if junctors and (holds_unknown([value, may_fail_for_passing]) or _is_checked_leniently(may_fail_for_passing)):
        # A branch that may hold is passed, though it may also fail.
        junctors.pop("not", None)
        if "oneOf" in junctors:
            junctors["allOf"] = [*junctors.get("allOf", []), {"anyOf": junctors.pop("oneOf")}]
    return junctors


def _is_checked_leniently(schemas: Any) -> bool:
    """Whether some schemas have a keyword under which we take values that a server may refuse."""
    if type(schemas) is list:
        return any(map(_is_checked_leniently, schemas))
    if type(schemas) is not dict:
        return False
    is_lenient = "multipleOf" in schemas or format_of(schemas) not in ("", *EXACT_FORMATS)
    return is_lenient or _is_checked_leniently(list(schemas.values()))


def _other_faults(value: Any, schema: Schema, path: KeyPath = ()) -> Iterator[SchemaFault]:
    """What jsonschema does not see: the fields that the schema lacks, and values that are not known in full."""
    if type(value) is UnknownValue:
        yield from (fault._replace(path=path) for fault in unknown_value_faults(value, schema))
    for step, part in _parts_of(value):
        if is_envelope(schema, step):
            continue
        part_schema = child_schema(schema, step)
        if part_schema is not None:
            yield from _other_faults(part, part_schema, (*path, step))
        elif type(step) is str and prunes(schema, step):
            yield SchemaFault("unknown", (*path, step))


def _is_fault_of_crd(fault: SchemaFault, written: Any, schema: Schema) -> bool:
    """Whether a fault lies in a default for which the CRD itself is refused."""
    for step in fault.path[:-1] if fault.kind == "missing" else fault.path:
        if steps_to(schema, step) == VALUES:
            return False  # the server does not check the defaults in a map
        schema = child_schema(schema, step) or {}
        if type(written) is dict:
            written = written.get(step)
        elif written is not None:
            written = written[step]
        if written is None and default_faults(schema):
            return True
    return False


def _parts_of(value: Any) -> Iterator[tuple[str | int, Any]]:
    """The entries of a mapping, or the items of a list by position."""
    if type(value) is dict:
        yield from value.items()
    elif type(value) is list:
        yield from enumerate(value)

"""Validates a value with jsonschema, set up as Kubernetes reads a schema, and puts its errors into words."""

import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal, NamedTuple

from jsonschema import Draft4Validator, ValidationError, validators

from payload_lint.model.manifest.answers import NO, is_among
from payload_lint.model.schema.keywords import LIST_TYPE, MAP_KEYS, declared_types, describe, format_of
from payload_lint.read.templates.unknowns import MORE, UnknownValue, holds_unknown, is_open
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.kubernetes import Schema
from payload_lint.util.go_formats import TEXT_FORMATS
from payload_lint.util.go_regex import re2_matches
from payload_lint.util.wording import did_you_mean, listed, shortened

# "unknown": the schema has no such field. "type": Go cannot decode the value. "missing": a required field is absent.
# "value": the value is decoded, and then refused. "rule": a CEL rule refuses it.
ViolationKind = Literal["unknown", "type", "missing", "value", "rule"]

BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_ROUNDING = 2e-9  # by how much of itself a quotient may miss a whole number
_DRAFT_4: dict[str, Callable[..., Iterator[ValidationError]]] = Draft4Validator.VALIDATORS
_TYPE_WORDS = {"object": "a mapping", "array": "a list", "integer": "an integer"}


class SchemaFault(NamedTuple):
    """`message` follows the name of the field at `path`."""

    kind: ViolationKind
    path: KeyPath
    message: str = ""


def schema_faults(value: Any, schema: Schema) -> list[SchemaFault]:
    """One fault for each place, a wrong type before any other. The schema must be well formed."""
    errors = sorted(_KubernetesValidator(schema).iter_errors(value), key=lambda error: error.validator != "type")
    faults: dict[KeyPath, SchemaFault] = {}
    for fault in map(_as_fault, errors):
        faults.setdefault(fault.path, fault)
    return list(faults.values())


def unknown_value_faults(value: UnknownValue, schema: Schema) -> list[SchemaFault]:
    """What is wrong whatever the value turns out to be. One that is partly written out is a scalar."""
    types, choices = declared_types(schema), schema.get("enum")
    if types in (["object"], ["array"]) and value.written_parts[0].strip():
        return [SchemaFault("type", (), wrong_type(value, types))]
    if choices and type(choices) is list and is_among(value, choices) is NO:
        return [SchemaFault("value", (), _broken_keyword(value, "enum", choices))]
    return []


def wrong_type(value: Any, types: list[str]) -> str:
    wanted = listed((_TYPE_WORDS.get(name, f"a {name}") for name in types), "or")
    return f"must be {wanted}, not {describe(value)}"


def _as_fault(error: Any) -> SchemaFault:
    path = tuple(error.absolute_path)
    if error.validator == "type":
        return SchemaFault("type", path, wrong_type(error.instance, error.validator_value))
    if error.validator == "required":
        return SchemaFault("missing", path, "is required")
    return SchemaFault("value", path, _broken_keyword(error.instance, error.validator, error.validator_value))


def _broken_keyword(value: Any, keyword: str, rule: Any) -> str:
    if keyword == "enum":
        if value is None:
            return "is null, which no enum takes"
        hint = did_you_mean(value, map(str, rule)) if type(value) is str else ""
        return f"is {describe(value)}, not one of {listed(map(json.dumps, rule), 'or')}{hint}"
    if keyword == "pattern":
        return f"is {describe(value)}, which does not match {shortened(rule)}"
    if keyword == "format":
        return f"is {describe(value)}, which is not in the format {rule}"
    if keyword == LIST_TYPE:
        return f"repeats an earlier item of the {rule} list"
    if type(value) is int and type(rule) is float:
        return f"is {value}, which breaks {keyword}: {rule}, as the server makes that {int(rule)} for a whole number"
    if keyword in (*BOUNDS, "multipleOf"):
        return f"is {describe(value)}, which breaks {keyword}: {rule}"
    return f"breaks the schema's {keyword}"


def _pattern(_: Any, pattern: str, value: Any, schema: Schema) -> Iterator[ValidationError]:
    """A pattern is read as Go reads it."""
    if type(value) is str and not re2_matches(pattern, value):
        yield ValidationError("it does not match")


def _format(_: Any, name: str, value: Any, schema: Schema) -> Iterator[ValidationError]:
    is_in_format = TEXT_FORMATS.get(format_of(schema))
    if type(value) is str and is_in_format and not is_in_format(value):
        yield ValidationError("it is not in the format")


def _enum(validator: Any, choices: list[Any], value: Any, schema: Schema) -> Iterator[ValidationError]:
    """Go converts a number to the type of each choice, which cuts off a fraction. A null is never a choice."""
    if value is None:
        yield ValidationError("it is null")
    elif not (type(value) is float and any(type(one) is int and one == math.trunc(value) for one in choices)):
        yield from _DRAFT_4["enum"](validator, choices, value, schema)


def _bound(keyword: str, validator: Any, bound: float, value: Any, schema: Schema) -> Iterator[ValidationError]:
    """The server cuts the fraction off a bound before it compares an integer with it."""
    yield from _DRAFT_4[keyword](validator, math.trunc(bound) if type(value) is int else bound, value, schema)


def _multiple_of(_: Any, factor: float, value: Any, schema: Schema) -> Iterator[ValidationError]:
    """For an integer, the server cuts the fraction off the factor. For other numbers, it allows for rounding."""
    if type(value) is int:
        if factor < 1 or value % math.trunc(factor):
            yield ValidationError("it is no multiple")
    elif type(value) is float:
        quotient = value / factor
        if not math.isfinite(quotient) or not math.isclose(quotient, round(quotient), rel_tol=_ROUNDING):
            yield ValidationError("it is no multiple")


def _required(_: Any, names: list[str], value: Any, schema: Schema) -> Iterator[ValidationError]:
    """Unlike jsonschema's own, this error says which field is absent."""
    if type(value) is dict and not is_open(value):
        yield from (ValidationError("it is absent", path=[name]) for name in names if name not in value)


def _list_type(_: Any, list_type: str, value: Any, schema: Schema) -> Iterator[ValidationError]:
    """A set may not repeat an item, and a map list may not repeat the keys of an item."""
    is_map = list_type == "map" and MAP_KEYS in schema
    if type(value) is not list or not (is_map or list_type == "set"):
        return
    seen = set()
    for position, item in enumerate(value):
        if is_map and type(item) is dict:
            item = [item.get(str(name), item.get(MORE)) for name in schema[MAP_KEYS]]
        key = json.dumps(item, sort_keys=True)
        if key in seen and not holds_unknown(item):
            yield ValidationError("it is repeated", path=[position])
        seen.add(key)


# Kubernetes' schemas build on draft 4.
_KubernetesValidator = validators.extend(  # type: ignore[no-untyped-call]
    Draft4Validator,
    {
        "pattern": _pattern,
        "format": _format,
        "enum": _enum,
        "minimum": partial(_bound, "minimum"),
        "maximum": partial(_bound, "maximum"),
        "multipleOf": _multiple_of,
        "required": _required,
        LIST_TYPE: _list_type,
    },
)

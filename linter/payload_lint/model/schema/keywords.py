"""Checks one value against the keywords of one schema node, leaving its children to the caller."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Literal

from payload_lint.release.kubernetes import Schema
from payload_lint.util.go_regex import re2_matches
from payload_lint.util.wording import did_you_mean, listed, shortened

ENVELOPE = ("apiVersion", "kind", "metadata")  # what every object has, whatever its schema says
OPEN = "x-kubernetes-preserve-unknown-fields"

_BOUNDS: dict[str, tuple[tuple[type, ...], Callable[[Any, Any], bool]]] = {
    "minimum": ((int, float), lambda value, bound: value >= bound),
    "maximum": ((int, float), lambda value, bound: value <= bound),
    "minLength": ((str,), lambda value, bound: len(value) >= bound),
    "maxLength": ((str,), lambda value, bound: len(value) <= bound),
    "minItems": ((list,), lambda value, bound: len(value) >= bound),
    "maxItems": ((list,), lambda value, bound: len(value) <= bound),
    "minProperties": ((dict,), lambda value, bound: len(value) >= bound),
    "maxProperties": ((dict,), lambda value, bound: len(value) <= bound),
}
_LEFT_TO_JSONSCHEMA = ("allOf", "anyOf", "oneOf", "not", "multipleOf", "exclusiveMinimum", "exclusiveMaximum")
_INT_OR_STRING = "x-kubernetes-int-or-string"
_KEYWORDS = frozenset([*_BOUNDS, *_LEFT_TO_JSONSCHEMA, "enum", "pattern", "format", _INT_OR_STRING])

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "object": (dict,),
    "array": (list,),
}
_WORDS = {"object": "a mapping", "array": "a list", "integer": "an integer"}
_QUANTITY = re.compile(r"\s*+([+-]?[0-9]*+\.?[0-9]*+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?\s*")
_EXPONENTS = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}

# Formats that Go's decoder enforces, with what each wants.
_GO_FORMATS: dict[str, tuple[str, Callable[[Any], object]]] = {
    "int32": ("a 32-bit integer", lambda v: type(v) is not int or -(2**31) <= v < 2**31),
    "quantity": ("a quantity, such as 50Mi or 10m", lambda v: type(v) is not str or (v and _QUANTITY.fullmatch(v))),
    "byte": ("base64", lambda v: type(v) is not str or _is_base64(v)),
    "date-time": (
        "an RFC 3339 time",
        lambda v: type(v) is not str or re.fullmatch(r"\d{4}-\d\d-\d\dT\d?\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)", v),
    ),
}


def fields_of(schema: Schema) -> Schema:
    """A schema's properties; none if it is malformed."""
    fields = schema.get("properties")
    return fields if type(fields) is dict else {}


def keeps_unknown(schema: Schema) -> bool:
    return bool(schema.get(OPEN)) or schema.get("additionalProperties") is True


def prunes(schema: Schema, key: str) -> bool:
    """Whether a key that the schema does not describe is dropped."""
    if keeps_unknown(schema) or (schema.get("x-kubernetes-embedded-resource") and key in ENVELOPE):
        return False
    return "properties" in schema or schema.get("type") == "object"


def trivial_types(schema: Schema) -> frozenset[type]:
    """The types of which every value is valid."""
    if not _KEYWORDS.isdisjoint(schema):
        return frozenset()
    return frozenset(kind for name in declared_types(schema) or _TYPES for kind in _TYPES[name])


def plainly_valid(value: Any, schema: Schema, go_types: bool) -> bool:
    """True only if jsonschema would have no complaint."""
    if value is None:
        return go_types or bool(schema.get("nullable")) or "type" not in schema or "default" in schema
    types = declared_types(schema)
    if types and not any(type(value) in _TYPES[name] for name in types):
        return False
    for keyword in _KEYWORDS.intersection(schema):
        if not _plainly_holds(keyword, value, schema, go_types):
            return False
    return True


def _plainly_holds(keyword: str, value: Any, schema: Schema, go_types: bool) -> bool:
    rule = schema[keyword]
    if keyword == "format":
        return not go_types or rule not in _GO_FORMATS or bool(_GO_FORMATS[rule][1](value))
    if go_types and not value:
        return True  # Go sends no zero value
    if _INT_OR_STRING in schema and keyword in (_INT_OR_STRING, "anyOf"):
        return True  # the two say only what the types have said
    if keyword == "pattern":
        return type(value) is not str or _matches(rule, value, go_types)
    if keyword in _BOUNDS and type(rule) in (int, float):
        types, holds = _BOUNDS[keyword]
        return type(value) not in types or holds(value, rule)
    return type(rule) is list and _is_among(keyword, value, rule)


def _is_among(keyword: str, value: Any, choices: list[Any]) -> bool:
    """Whether a value is plainly one of an enum's values, or fits a union as its keyword asks."""
    if keyword == "enum":
        return type(value) in (str, int) and any(type(one) is type(value) and one == value for one in choices)
    if keyword not in ("anyOf", "oneOf") or type(value) is not dict:
        return False
    verdicts = [_by_its_keys(value, branch) for branch in choices]
    return True in verdicts and (keyword == "anyOf" or verdicts.count(False) == len(choices) - 1)


def _by_its_keys(value: dict[str, Any], branch: Any) -> bool | None:
    """Whether a branch of a union holds; None unless it only asks which keys are there, and for one of some words."""
    if type(branch) is not dict or not branch.keys() <= {"required", "not", "properties", "optional"}:
        return None
    required = branch.get("required", [])
    if type(required) is not list:
        return None
    forbidden = _by_its_keys(value, branch["not"]) if "not" in branch else False
    if forbidden or any(str(name) not in value for name in required):
        return False
    fields = [(value[key], field) for key, field in fields_of(branch).items() if key in value]
    if forbidden is None or not all(_is_listed_word(item, field) for item, field in fields):
        return None
    return True


def _is_listed_word(value: Any, field: Any) -> bool:
    return type(field) is dict and field.keys() == {"enum"} and value is not None and plainly_valid(value, field, False)


def complaints(value: Any, schema: Schema, go_types: bool) -> Iterator[tuple[Literal["type", "value"], str]]:
    """jsonschema's verdict: the kind of the fault, if there is one, and a message."""
    from jsonschema import Draft4Validator

    local = {key: rule for key, rule in schema.items() if key in _KEYWORDS}
    types = declared_types(schema)
    if types:
        local["type"] = types
    if not go_types and not Draft4Validator(Draft4Validator.META_SCHEMA).is_valid(local):
        return  # the fault is the CRD's
    checker = _go_format_checker() if go_types else None
    errors = validator_class(go_types)(local, format_checker=checker).iter_errors(value)
    error = min(errors, key=lambda error: error.validator != "type", default=None)
    if error is None:
        return
    if error.validator == "type":
        wanted = listed((_WORDS.get(name, f"a {name}") for name in types), "or")
        yield "type", f"must be {wanted}, not {describe(value)}"
    elif error.validator == "format":
        yield "type", f"must be {_GO_FORMATS[schema['format']][0]}, not {describe(value)}"
    else:
        yield "value", _explain(error, value)


def describe(value: Any) -> str:
    """A value, for a message."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return "a list"
    return shortened(json.dumps(value, ensure_ascii=False), 60)


def quantity(value: Any) -> float | None:
    """The amount that a Kubernetes quantity stands for, or None if the value is not one."""
    if type(value) in (int, float):
        return float(value)
    match = type(value) is str and _QUANTITY.fullmatch(value)
    if not match or not any(map(str.isdigit, match[1])):
        return None
    number, suffix = match[1], match[2] or ""
    if suffix.endswith("i"):
        return float(number) * 1024.0 ** (1 + "KMGTPE".index(suffix[0]))
    if len(suffix) > 1:  # an exponent
        return float(number + suffix)
    return float(f"{number}e{_EXPONENTS[suffix]}")


def _explain(error: Any, value: Any) -> str:
    if error.validator == "enum":
        choices = [str(choice) for choice in error.validator_value]
        hint = did_you_mean(value, choices) if type(value) is str else ""
        return f"is {describe(value)}, not one of {listed(map(json.dumps, error.validator_value), 'or')}{hint}"
    if error.validator == "pattern":
        return f"is {describe(value)}, which does not match {shortened(error.validator_value)}"
    if error.validator in _BOUNDS:
        return f"is {describe(value)}, which breaks {error.validator}: {error.validator_value}"
    return f"breaks the schema's {error.validator}"


def declared_types(schema: Schema) -> list[str]:
    if schema.get(_INT_OR_STRING):
        return ["integer", "string"]
    declared = schema.get("type")
    if type(declared) is not list:
        declared = [declared]
    return [name for name in declared if type(name) is str and name in _TYPES]


def required_of(schema: Schema) -> list[str]:
    """A schema's required fields; none if it is malformed."""
    required = schema.get("required")
    if type(required) is not list:
        return []
    return [name for name in required if type(name) is str]


def missing(value: dict[str, Any], schema: Schema, go_types: bool) -> list[str]:
    """The required fields that are absent, and that no default fills in."""
    names = required_of(schema)
    if go_types:
        return [name for name in names if value.get(name) in (None, "", [], 0)]

    def excused(name: str) -> bool:
        field = fields_of(schema).get(name)
        return type(field) is dict and ("default" in field or (name in value and bool(field.get("nullable"))))

    return [name for name in names if value.get(name) is None and not excused(name)]


def _is_base64(text: str) -> bool:
    text = text.replace("\n", "").replace("\r", "")
    return len(text) % 4 == 0 and re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", text) is not None


def _matches(pattern: Any, text: str, go_types: bool) -> bool:
    if go_types:  # our own patterns, which span the whole value
        return re.fullmatch(pattern, text) is not None
    return type(pattern) is not str or re2_matches(pattern, text)


@cache
def validator_class(go_types: bool) -> Any:
    """Draft 4, on which Kubernetes' schemas build, with patterns read as Go reads them."""
    from jsonschema import Draft4Validator, ValidationError, validators

    def pattern(validator: Any, rule: Any, value: Any, schema: Schema) -> Iterator[ValidationError]:
        if type(value) is str and not _matches(rule, value, go_types):
            yield ValidationError(f"{value!r} does not match {rule!r}")

    def refuse(*_: Any) -> None:
        """Skips a keyword that CRDs may not use. In particular, a `$ref` must never be fetched."""

    keywords: dict[str, Any] = {"pattern": pattern}
    if not go_types:
        keywords |= {"patternProperties": refuse, "$ref": refuse}
    return validators.extend(Draft4Validator, keywords)  # type: ignore[no-untyped-call]


@cache
def _go_format_checker() -> Any:
    from jsonschema import FormatChecker

    checker = FormatChecker(formats=())
    for name, (_, check) in _GO_FORMATS.items():
        checker.checks(name)(lambda value, check=check: bool(check(value)))
    return checker

"""Checks one value against the keywords of one schema node, leaving its children to the caller."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, Literal

from payload_lint.release.kubernetes import Schema
from payload_lint.util.wording import did_you_mean, listed, shortened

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
_CATEGORY = r"\\p\{[LMNPS]\}"  # valid wherever \d is, but takes RE2 a millisecond to spell out
_QUANTITY = re.compile(r"\s*+([+-]?[0-9]*+\.?[0-9]*+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?\s*")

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


def trivial_types(schema: Schema) -> frozenset[type]:
    """The types of which every value is valid."""
    if not _KEYWORDS.isdisjoint(schema):
        return frozenset()
    return frozenset(kind for name in _declared_types(schema) or _TYPES for kind in _TYPES[name])


def plainly_valid(value: Any, schema: Schema, go_types: bool) -> bool:
    """True only if jsonschema would have no complaint."""
    kind = type(value)
    if value is None:
        return go_types or bool(schema.get("nullable")) or "type" not in schema or "default" in schema
    if (types := _declared_types(schema)) and not any(kind in _TYPES[name] for name in types):
        return False
    for keyword in _KEYWORDS.intersection(schema):
        rule = schema[keyword]
        if keyword == "format":
            valid = not go_types or rule not in _GO_FORMATS or _GO_FORMATS[rule][1](value)
        elif keyword == _INT_OR_STRING or (keyword == "anyOf" and _INT_OR_STRING in schema) or (go_types and not value):
            valid = True
        elif keyword == "enum":
            valid = (
                kind in (str, int) and type(rule) is list and any(type(one) is kind and one == value for one in rule)
            )
        elif keyword == "pattern":
            valid = kind is not str or _matches(rule, value, go_types)
        elif keyword in _BOUNDS and type(rule) in (int, float):
            valid = kind not in _BOUNDS[keyword][0] or _BOUNDS[keyword][1](value, rule)
        elif keyword in ("anyOf", "oneOf") and kind is dict and type(rule) is list:
            verdicts = [_by_its_keys(value, branch) for branch in rule]
            valid = True in verdicts and (keyword == "anyOf" or verdicts.count(False) == len(rule) - 1)
        else:
            valid = False
        if not valid:
            return False
    return True


def _by_its_keys(value: dict[str, Any], branch: Any) -> bool | None:
    """Whether a branch of a union holds; None unless it only asks which keys are there, and for one of some words."""
    if type(branch) is not dict or not branch.keys() <= {"required", "not", "properties", "optional"}:
        return None
    verdicts: list[bool | None] = []
    if "not" in branch:
        verdicts.append(None if (inner := _by_its_keys(value, branch["not"])) is None else not inner)
    names = branch.get("required", [])
    verdicts.append(all(str(name) in value for name in names) if type(names) is list else None)
    for key, field in ((key, field) for key, field in fields_of(branch).items() if key in value):
        plain = type(field) is dict and field.keys() == {"enum"} and plainly_valid(value[key], field, False)
        verdicts.append(True if plain and value[key] is not None else None)
    return False if False in verdicts else None if None in verdicts else True


def complaints(value: Any, schema: Schema, go_types: bool) -> Iterator[tuple[Literal["type", "value"], str]]:
    """jsonschema's verdict: the kind of the fault, if there is one, and a message."""
    local = {key: rule for key, rule in schema.items() if key in _KEYWORDS}
    if types := _declared_types(schema):
        local["type"] = types
    from jsonschema import Draft4Validator

    validator = validator_class(go_types)
    if not go_types and not Draft4Validator(Draft4Validator.META_SCHEMA).is_valid(local):
        return  # the fault is the CRD's
    checker = _go_format_checker() if go_types else None
    errors = sorted(validator(local, format_checker=checker).iter_errors(value), key=lambda e: e.validator != "type")
    if errors and errors[0].validator in ("type", "format"):
        wanted = [_WORDS.get(name, f"a {name}") for name in types]
        wanted = wanted if errors[0].validator == "type" else [_GO_FORMATS[schema["format"]][0]]
        yield "type", f"must be {listed(wanted, 'or')}, not {describe(value)}"
    elif errors:
        yield "value", _explain(errors[0], value)


def describe(value: Any) -> str:
    """A value, for a message."""
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    return shortened(json.dumps(value, ensure_ascii=False), 60)


def quantity(value: Any) -> float | None:
    """The amount that a Kubernetes quantity stands for, or None if the value is not one."""
    if type(value) in (int, float):
        return float(value)
    if type(value) is not str or not (match := _QUANTITY.fullmatch(value)) or not any(map(str.isdigit, match[1])):
        return None
    number, suffix = match[1], match[2] or ""
    if suffix.endswith("i"):
        return float(number) * 2.0 ** (10 + 10 * "KMGTPE".index(suffix[0]))
    return float(number + (suffix if len(suffix) > 1 else f"e{3 * 'num kMGTPE'.index(suffix or ' ') - 9}"))


def re2_error(pattern: str) -> str | None:
    """Why Go would not compile a regular expression, if it would not."""
    if "\\p{" in pattern and (lighter := re.sub(_CATEGORY, r"\\d", pattern)) != pattern and not re2_error(lighter):
        return None
    # With next to no memory RE2 parses the expression and then gives up, which saves nearly all of the time.
    error = _compiled(pattern, 1)
    return error if isinstance(error, str) and "too large" not in error else None


def re2_matches(pattern: str, text: str) -> bool:
    """Whether Go finds a regular expression in a text. One that does not compile matches anything."""
    compiled = _compiled(pattern)
    return isinstance(compiled, str) or compiled.search(text) is not None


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


def _declared_types(schema: Schema) -> list[str]:
    declared = ["integer", "string"] if schema.get(_INT_OR_STRING) else schema.get("type")
    if type(declared) is str:
        return [declared] if declared in _TYPES else []
    return [name for name in declared if type(name) is str and name in _TYPES] if type(declared) is list else []


def missing(value: dict[str, Any], schema: Schema, go_types: bool) -> list[str]:
    """The required fields that are absent, and that no default fills in."""
    required = schema.get("required")
    names = [name for name in required if type(name) is str] if type(required) is list else []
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


@lru_cache(maxsize=2048)
def _compiled(pattern: str, memory: int = 64 << 20) -> Any:
    """An RE2 expression, or the reason why there is none."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = memory
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        return error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error.args[0])


@cache
def validator_class(go_types: bool) -> Any:
    """Draft 4, on which Kubernetes' schemas build, with patterns read as Go reads them."""
    from jsonschema import Draft4Validator, ValidationError, validators

    def pattern(validator: Any, rule: Any, value: Any, schema: Schema) -> Iterator[ValidationError]:
        if type(value) is str and not _matches(rule, value, go_types):
            yield ValidationError(f"{value!r} does not match {rule!r}")

    def refuse(*_: Any) -> None:
        """Skips a keyword that CRDs may not use. In particular, a `$ref` must never be fetched."""

    keywords = {"pattern": pattern} if go_types else {"pattern": pattern, "patternProperties": refuse, "$ref": refuse}
    return validators.extend(Draft4Validator, keywords)  # type: ignore[no-untyped-call]


@cache
def _go_format_checker() -> Any:
    from jsonschema import FormatChecker

    checker = FormatChecker(formats=())
    for name, (_, check) in _GO_FORMATS.items():
        checker.checks(name)(lambda value, check=check: bool(check(value)))
    return checker

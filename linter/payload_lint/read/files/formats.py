"""Checks our own file formats against their published JSON Schemas."""

import json
import os
import re
from typing import Any

from payload_lint.errors import LintError
from payload_lint.read.yaml.documents import path_text
from payload_lint.util.wording import did_you_mean, listed, shortened

SCHEMAS = os.path.join(os.path.dirname(os.path.dirname(os.path.dirname(__file__))), "schemas")
_TYPE_NAMES = {dict: "object", list: "array", str: "string", int: "integer", bool: "boolean", type(None): "null"}


def published_schema(name: str) -> dict[str, Any]:
    """The schema of `config`, `baseline`, `index` or `report`."""
    with open(os.path.join(SCHEMAS, f"{name}.schema.json"), encoding="utf-8") as stream:
        schema: dict[str, Any] = json.load(stream)
    return schema


def validate(path: str, content: object, name: str, newest: int) -> None:
    """Raise LintError unless `content` is a valid file of the named format, in a version that we read."""
    version = content.get("version") if isinstance(content, dict) else None
    if type(version) is int and version > newest:
        raise LintError(f"{path}: this {name} file has format version {version}; it needs a newer payload-lint")
    schema = published_schema(name)
    if plainly_fits(content, schema):
        return
    from jsonschema import Draft202012Validator

    errors = Draft202012Validator(schema).iter_errors(content)
    # An unknown key comes first, as it often explains a missing one.
    error = min(errors, key=lambda error: error.validator != "additionalProperties", default=None)
    if error:
        where = shortened(path_text(error.absolute_path))
        raise LintError(": ".join(filter(None, (path, where, _explain(error)))))


def plainly_fits(value: Any, schema: dict[str, Any]) -> bool:
    """True only if jsonschema would have no complaint. It spares the import of that, which is slow."""
    return all(_holds(value, keyword, rule, schema) for keyword, rule in schema.items())


def _holds(value: Any, keyword: str, rule: Any, schema: dict[str, Any]) -> bool:
    kind = type(value)
    match keyword:
        case "$schema" | "title" | "description" | "then":
            return True
        case "type":
            return _TYPE_NAMES.get(kind) in (rule if type(rule) is list else [rule])
        case "enum":
            return any(type(one) is kind and one == value for one in rule)
        case "const":
            return type(rule) is kind and rule == value
        case "properties" | "additionalProperties" | "required":
            return kind is not dict or _holds_of_mapping(value, keyword, rule, schema)
        case "items":
            return kind is not list or all(plainly_fits(item, rule) for item in value)
        case "minLength" | "minItems":
            return kind not in (str, list) or len(value) >= rule
        case "minimum":
            return kind is int and value >= rule
        case "if":  # what may apply is taken to; where that fails, jsonschema decides
            return plainly_fits(value, schema.get("then", {}))
        case "pattern":
            return kind is not str or re.search(rule, value) is not None
    return False


def _holds_of_mapping(value: dict[str, Any], keyword: str, rule: Any, schema: dict[str, Any]) -> bool:
    if keyword == "required":
        return value.keys() >= set(rule)
    if keyword == "properties":
        return all(plainly_fits(value[key], rule[key]) for key in rule.keys() & value.keys())
    others = value.keys() - schema.get("properties", {}).keys()
    return all(type(rule) is dict and plainly_fits(value[key], rule) for key in others)


def _explain(error: Any) -> str:
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        key = next(key for key in error.instance if key not in known)
        return f'unknown key "{shortened(key)}"' + (did_you_mean(key, known) or f"; known: {listed(known, most=20)}")
    if error.validator == "required":
        return f'the key "{next(key for key in error.validator_value if key not in error.instance)}" is missing'
    shown = shortened(json.dumps(error.instance), 40)
    if error.validator == "enum":
        return f"{shown} is not one of {listed(map(json.dumps, error.validator_value), 'or')}"
    if error.validator in ("type", "pattern", "minLength"):
        return f"expected {error.schema.get('title') or error.schema.get('type')}, found {shown}"
    return shortened(str(error.message), 160)

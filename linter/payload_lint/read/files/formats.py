"""Checks our own file formats against their published JSON Schemas."""

import json
import os
from typing import Any

from jsonschema import Draft202012Validator

from payload_lint.errors import LintError
from payload_lint.read.yaml.documents import path_text
from payload_lint.util.wording import did_you_mean, listed, shortened

SCHEMAS = os.path.join(os.path.dirname(os.path.dirname(os.path.dirname(__file__))), "schemas")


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
    errors = Draft202012Validator(published_schema(name)).iter_errors(content)
    # An unknown key comes first, as it often explains a missing one.
    error = min(errors, key=lambda error: error.validator != "additionalProperties", default=None)
    if error:
        where = shortened(path_text(error.absolute_path))
        check = _check_at(content, list(error.absolute_path))
        raise LintError(": ".join(filter(None, (path, check, where, _explain(error)))))


def _check_at(content: Any, path: list[Any]) -> str:
    """In words, the config's check that a key path leads into, if it has a name."""
    if len(path) < 2 or path[0] != "checks":
        return ""
    check = content["checks"][path[1]]
    return f'the check "{shortened(str(check["name"]))}"' if isinstance(check, dict) and "name" in check else ""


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

"""What the API server makes of a custom resource's values before it stores them."""

from typing import Any

from payload_lint.model.schema.keywords import ENVELOPE, fields_of, prunes
from payload_lint.model.schema.walk import child_schema
from payload_lint.read.templates.unknowns import MORE
from payload_lint.release.kubernetes import Schema


def as_stored(body: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """A whole resource, less its status."""
    content = {key: value for key, value in body.items() if key not in ("status", *ENVELOPE)}
    return {**with_defaults(content, schema), **{key: body[key] for key in ENVELOPE if key in body}}


def with_defaults(value: Any, schema: Schema) -> Any:
    """A value loses unknown fields and nulls, and gains the defaults of the objects that it has."""
    if type(value) is list:
        items = child_schema(schema, 0)
        return [with_defaults(item, items) for item in value] if items else value
    if type(value) is not dict:
        return value
    result = {}
    for key, item in value.items():
        field = child_schema(schema, key)
        if field is None:
            if key == MORE or not prunes(schema, key):
                result[key] = item
        elif item is None and not field.get("nullable"):
            continue
        elif key == "metadata" and "properties" not in field:
            result[key] = item
        else:
            result[key] = with_defaults(item, field)
    for key, field in fields_of(schema).items():
        if key not in result and MORE not in value and type(field) is dict and field.get("default") is not None:
            result[key] = with_defaults(field["default"], field)
    return result

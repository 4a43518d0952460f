"""What the API server makes of a custom resource's values before it stores them."""

from typing import Any

from payload_lint.model.schema.keywords import as_resource, fields_of, is_envelope, prunes
from payload_lint.model.schema.walk import child_schema
from payload_lint.read.templates.unknowns import MORE
from payload_lint.release.kubernetes import Schema


def as_stored(body: dict[str, Any], schema: Schema, with_status: bool = False) -> dict[str, Any]:
    """A whole resource. Unless it is wanted, there is no status, not even a default one."""
    stored: dict[str, Any] = with_defaults(body, as_resource(schema))
    if not with_status:
        stored.pop("status", None)
    return stored


def with_defaults(value: Any, schema: Schema) -> Any:
    """A value loses unknown fields, and gains the defaults of the objects that it has.

    A null that the schema does not allow gives way to the default. With no default, a mapping loses it.
    """
    if value is None and not schema.get("nullable"):
        value = schema.get("default")
    if type(value) is float and value.is_integer() and abs(value) < 2**63:
        return int(value)  # Go sends 2.0 as 2
    if type(value) is list:
        items = child_schema(schema, 0)
        return [with_defaults(item, items) for item in value] if items else value
    if type(value) is not dict:
        return value
    result = {}
    for key, item in value.items():
        field = child_schema(schema, key)
        if field is None or is_envelope(schema, key):
            if key == MORE or not prunes(schema, key):
                result[key] = item
        elif item is not None or field.get("nullable") or field.get("default") is not None:
            result[key] = with_defaults(item, field)
    for key, field in fields_of(schema).items():
        if key not in result and MORE not in value and type(field) is dict and field.get("default") is not None:
            result[key] = with_defaults(field["default"], field)
    return result

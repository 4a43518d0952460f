"""Checks an object of a built-in kind: first as Go decodes it into its type, and then against its constraints.

Go reads a null as the zero value, and sends no zero value, so either counts as absent. An unknown value may be of any
type, and an open mapping may have any field.
"""

import re
from collections.abc import Callable
from typing import Any

from payload_lint.model.schema.json_schema import BOUNDS, SchemaFault, schema_faults, unknown_value_faults, wrong_type
from payload_lint.model.schema.keywords import PYTHON_TYPES, declared_types, describe, prunes
from payload_lint.read.templates.unknowns import MORE, UnknownValue, is_unknown
from payload_lint.release.kubernetes import Schema
from payload_lint.util.quantities import is_quantity

_CONSTRAINTS = ("enum", "pattern", *BOUNDS)
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d?\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)")


def _is_base64(text: str) -> bool:
    text = text.replace("\n", "").replace("\r", "")
    return len(text) % 4 == 0 and re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", text) is not None


# The formats that Go's decoder enforces: the type of value that each is about, what it wants, and the test.
_GO_FORMATS: dict[str, tuple[type, str, Callable[[Any], object]]] = {
    "int32": (int, "a 32-bit integer", lambda number: -(2**31) <= number < 2**31),
    "quantity": (str, "a quantity, such as 50Mi or 10m", lambda text: is_quantity(text.strip())),
    "byte": (str, "base64", _is_base64),
    "date-time": (str, "an RFC 3339 time", _TIME.fullmatch),
}


class _GoType:
    """What one part of a built-in schema asks of a value. It is worked out once, as CRDs visit it many times."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.python_types = {kind for name in declared_types(schema) or PYTHON_TYPES for kind in PYTHON_TYPES[name]}
        self.format = _GO_FORMATS.get(schema.get("format", ""))
        self.constraints = {keyword: rule for keyword, rule in schema.items() if keyword in _CONSTRAINTS}
        self.fields: dict[str, Schema] = schema.get("properties", {})
        self.valid_parts: dict[int, Any] = {}  # by id. What CRDs repeat is one object, and is checked only once.


class BuiltInValidator:
    """Use one for all of a payload's objects."""

    def __init__(self) -> None:
        self._types: dict[int, _GoType] = {}  # by the id of the schema, which each keeps alive

    def faults(self, value: Any, schema: Schema) -> list[SchemaFault]:
        if id(schema) not in self._types:
            self._types[id(schema)] = _GoType(schema)
        go_type = self._types[id(schema)]
        if value is None or id(value) in go_type.valid_parts:
            return []
        if type(value) is UnknownValue:
            return unknown_value_faults(value, schema)
        faults = _own_faults(value, go_type)
        if type(value) is dict:
            faults += self._faults_in_mapping(value, go_type)
            if not faults and "properties" in value:
                go_type.valid_parts[id(value)] = value
        elif type(value) is list and "items" in schema:
            for position, item in enumerate(value):
                faults += _under(position, self.faults(item, schema["items"]))
        return faults

    def _faults_in_mapping(self, mapping: dict[str, Any], go_type: _GoType) -> list[SchemaFault]:
        schema = go_type.schema
        faults = []
        for name in schema.get("required", ()):
            if mapping.get(name, mapping.get(MORE)) in (None, "", [], 0):
                faults.append(SchemaFault("missing", (name,), "is required"))
        for key, item in mapping.items():
            field = go_type.fields.get(key, schema.get("additionalProperties"))
            if type(field) is dict:
                inner_faults = self.faults(item, field)
                if inner_faults:
                    faults += _under(key, inner_faults)
            elif prunes(schema, key) and not is_unknown(key):
                faults.append(SchemaFault("unknown", (key,)))
        return faults


def _own_faults(value: Any, go_type: _GoType) -> list[SchemaFault]:
    """The fault of a value itself, whatever its parts are."""
    if type(value) not in go_type.python_types:
        return [SchemaFault("type", (), wrong_type(value, declared_types(go_type.schema)))]
    if go_type.format:
        python_type, wanted, decodes = go_type.format
        if type(value) is python_type and not decodes(value):
            return [SchemaFault("type", (), f"must be {wanted}, not {describe(value)}")]
    if value and go_type.constraints:
        return schema_faults(value, go_type.constraints)
    return []


def _under(step: str | int, faults: list[SchemaFault]) -> list[SchemaFault]:
    return [fault._replace(path=(step, *fault.path)) for fault in faults]

"""An OpenAPI schema as expressions see it: the types of its values, their greatest sizes, and the values themselves."""

import re
from base64 import b64decode
from functools import cached_property
from typing import Any, NamedTuple

from payload_lint.cel.functions.overload import MOST_BYTES_PER_CHARACTER
from payload_lint.cel.functions.times import duration, timestamp
from payload_lint.cel.types import DYN, RESERVED, STRING, Type
from payload_lint.cel.values import UNKNOWN, Failure, Partial, Unordered

Schema = dict[str, Any]
# The server works out how much fits into its largest request from what the punctuation of JSON takes up.
REQUEST_BYTES = 3 << 20
COMMA_BYTES = 1
_ENCLOSING_BYTES = 2  # quotes, brackets or braces
_FIELD_BYTES = 4  # the quotes round a field's name, a colon and a comma
_MAP_ENTRY_BYTES = 6  # the same, and the server's allowance for the shortest key
_TEXT = {"type": "string"}
_ENVELOPE = {
    "apiVersion": _TEXT,
    "kind": _TEXT,
    "metadata": {"type": "object", "properties": {"name": _TEXT, "generateName": _TEXT}},
}
_ESCAPES = {"__": "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__"}


class _Scalar(NamedTuple):
    """A scalar's type in expressions, its least size as JSON, and the greatest size that the server reckons with."""

    type_name: str
    least_bytes: int
    greatest_size: int = 0


_SCALARS = {"boolean": _Scalar("bool", 4), "integer": _Scalar("int", 1), "number": _Scalar("double", 1)}
_FORMATS = {
    "duration": _Scalar("duration", 3, 32),
    "date": _Scalar("timestamp", 12, 12),
    "date-time": _Scalar("timestamp", 21, 32),
}


def escaped(name: str) -> str:
    """A field's name as an expression writes it."""
    if name in RESERVED:
        return f"__{name}__"
    return re.sub(r"__|[-./]", lambda match: _ESCAPES[match[0]], name)


class Shape:
    """One part of a schema, which may be malformed. `name` is its place, as in `self.ports[*]`.

    A `resource`, at the root or embedded, has a kind, an apiVersion and a name, whatever its schema says.
    """

    def __init__(self, schema: Schema, name: str = "self", is_resource: bool = False) -> None:
        self.schema = schema
        self.name = name
        self._is_resource = is_resource or schema.get("x-kubernetes-embedded-resource") is True
        self._fields: dict[str, Shape] = {}
        self.kind = "dyn" if schema.get("x-kubernetes-int-or-string") else str(schema.get("type"))
        self.format = str(schema.get("format")) if self.kind == "string" else ""
        self.item: Shape | None = None  # of a list or a map
        key = {"array": "items", "object": "additionalProperties"}.get(self.kind, "")
        if type(schema.get(key)) is dict:
            self.item = Shape(schema[key], f"{name}[*]")

    @cached_property
    def type(self) -> Type | None:
        """None if expressions cannot see it, as for a field that has no type."""
        if self.item:
            if self.item.type is None:
                return None
            return Type("list", (self.item.type,)) if self.kind == "array" else Type("map", (STRING, self.item.type))
        if self.format in _FORMATS:
            return Type(_FORMATS[self.format].type_name)
        if self.kind in _SCALARS:
            return Type(_SCALARS[self.kind].type_name)
        if self.kind == "string":
            return Type("bytes") if self.format == "byte" else STRING
        if self.kind == "object":
            return Type(f"object {self.name}")
        return DYN if self.kind == "dyn" else None

    @cached_property
    def properties(self) -> Schema:
        written = self.schema.get("properties")
        fields: Schema = {}
        if type(written) is dict:
            fields = {name: field for name, field in written.items() if type(field) is dict}
        if self._is_resource:
            described = Shape(fields.get("metadata", {})).properties
            has_all = fields.keys() >= _ENVELOPE.keys() and described.keys() >= {"name", "generateName"}
            if not has_all:
                fields |= _ENVELOPE
        return fields

    @cached_property
    def field_names(self) -> dict[str, str]:
        """The name of each field in the schema, by its name in expressions."""
        return {escaped(name): name for name in self.properties}

    def field(self, written: str) -> "Shape | None":
        if written not in self._fields and written in self.field_names:
            name = self.field_names[written]
            self._fields[written] = Shape(self.properties[name], f"{self.name}.{name}")
        field = self._fields.get(written)
        return field if field and field.type else None

    @property
    def bound_keyword(self) -> str:
        """The keyword that limits its size, if one can."""
        if self.item:
            return "maxItems" if self.kind == "array" else "maxProperties"
        return "maxLength" if self.kind in ("string", "dyn") and self.format not in _FORMATS else ""

    @property
    def bound(self) -> int | None:
        written = self.schema.get(self.bound_keyword)
        return max(written, 0) if type(written) is int else None

    def size(self, bound: int | None) -> int:
        """The greatest size that the server reckons with, if the shape had this bound."""
        if not self.bound_keyword:
            return _FORMATS[self.format].greatest_size if self.format in _FORMATS else 0
        if bound is not None:
            counts_characters = not self.item and self.format != "byte"
            return MOST_BYTES_PER_CHARACTER * bound if counts_characters else bound
        if self.item:
            punctuation = COMMA_BYTES if self.kind == "array" else _MAP_ENTRY_BYTES
            return (REQUEST_BYTES - _ENCLOSING_BYTES) // (self.item.least_bytes + punctuation)
        choices = self.schema.get("enum")
        if choices and type(choices) is list and self.type == STRING:
            return max((len(one.encode(errors="replace")) for one in choices if type(one) is str), default=0)
        return REQUEST_BYTES - _ENCLOSING_BYTES

    @cached_property
    def least_bytes(self) -> int:
        """The size of the smallest value as JSON. An object has at least those required fields that have no default."""
        if self.format in _FORMATS:
            return _FORMATS[self.format].least_bytes
        if self.kind in _SCALARS or self.kind == "dyn":
            return _SCALARS.get(self.kind, _SCALARS["integer"]).least_bytes
        size = _ENCLOSING_BYTES
        required = self.schema.get("required")
        if self.item or type(required) is not list:
            return size
        for name in dict.fromkeys(map(str, required)):
            field = self.field(escaped(name))
            if field and field.schema.get("default") is None:
                size += len(name) + field.least_bytes + _FIELD_BYTES
        return size

    def value_of(self, value: Any) -> Any:
        """A decoded value as expressions get it. One that does not fit the schema is unknown."""
        if value is None or (self.kind == "dyn" and type(value) in (int, str)):
            return value
        if self.kind == "array" and type(value) is list and self.item:
            items = [self.item.value_of(item) for item in value]
            return self._list_of(items)
        if self.kind == "object" and type(value) is dict:
            return self._mapping_of(value)
        if self.kind == "string" and type(value) is str:
            return _in_format(value, self.format)
        if self.kind == "number" and type(value) in (int, float):
            return float(value)
        if (self.kind, type(value)) in (("integer", int), ("boolean", bool)):
            return value
        return UNKNOWN

    def _list_of(self, items: list[Any]) -> list[Any]:
        list_type, keys = self.schema.get("x-kubernetes-list-type"), self.schema.get("x-kubernetes-list-map-keys")
        if list_type == "map" and type(keys) is list:
            return Unordered(items, tuple(escaped(str(key)) for key in keys))
        return Unordered(items) if list_type == "set" else items

    def _mapping_of(self, value: dict[str, Any]) -> dict[str, Any]:
        """A field that is null counts as absent. One that is UNKNOWN may be absent too."""
        if self.item:
            return {key: self.item.value_of(item) for key, item in value.items()}
        fields = {}
        for key, item in value.items():
            field = self.field(escaped(key))
            if item is not None and item is not UNKNOWN:
                fields[escaped(key)] = field.value_of(item) if field else as_untyped(item)
        unknown_keys = frozenset(escaped(key) for key, item in value.items() if item is UNKNOWN)
        return Partial(fields, unknown_keys) if unknown_keys else fields


def as_untyped(value: Any) -> Any:
    """A decoded value that has no schema. A part that is not plain JSON, such as a template's value, is unknown."""
    if type(value) is dict:
        return {key: as_untyped(item) for key, item in value.items()}
    if type(value) is list:
        return [as_untyped(item) for item in value]
    return value if value is None or type(value) in (str, int, float, bool) else UNKNOWN


def _in_format(text: str, format: str) -> Any:
    try:
        if format == "byte":
            return b64decode(text)
        if format == "duration":
            return duration(text)
        if format in ("date", "date-time"):
            return timestamp(f"{text}T00:00:00Z" if format == "date" else text)
    except (Failure, ValueError):
        return UNKNOWN
    return text

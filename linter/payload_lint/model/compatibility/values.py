"""What values a part of a schema allows: their bounds, and small examples."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from payload_lint.model.compatibility.patterns import lengths, samples
from payload_lint.model.schema.custom import custom_faults
from payload_lint.model.schema.keywords import declared_types, fields_of, prunes, required_of
from payload_lint.model.schema.walk import OTHER_KEY, child_schema, rules_of
from payload_lint.release.kubernetes import Schema

Range = tuple[float, float]

# For each type, the keywords that bound its values or their size.
BOUNDS = {
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
}
_ALL_TYPES = ["string", "integer", "number", "boolean", "array", "object"]
_LARGEST_EXAMPLE = 5000


def types_of(schema: Schema) -> list[str]:
    return declared_types(schema) or _ALL_TYPES


def enum_of(schema: Schema) -> list[Any]:
    return schema["enum"] if type(schema.get("enum")) is list else []


def fits(value: Any, schema: Schema) -> bool:
    """Whether the server takes a value, as far as that does not depend on CEL."""
    return all(fault.kind == "unknown" for fault in custom_faults(value, schema))


def declared_range(schema: Schema, type_name: str) -> Range:
    """The bounds that the keywords give, as the least and the greatest value or size that is allowed."""
    low, high = (schema.get(keyword) for keyword in BOUNDS[type_name])
    is_number = type_name in ("integer", "number")
    least: float = -math.inf if is_number else 0
    most: float = math.inf
    if isinstance(low, int | float):
        least = _inside(low, math.inf, type_name) if is_number and schema.get("exclusiveMinimum") else low
    if isinstance(high, int | float):
        most = _inside(high, -math.inf, type_name) if is_number and schema.get("exclusiveMaximum") else high
    return least, most


def _inside(bound: float, direction: float, type_name: str) -> float:
    if type_name == "integer":
        return bound + (1 if direction > 0 else -1)
    return math.nextafter(bound, direction)


def actual_range(schema: Schema, type_name: str) -> Range:
    """The same, narrowed by what other keywords imply."""
    least, most = declared_range(schema, type_name)
    implied: Range = (least, most)
    if type_name == "string" and type(schema.get("pattern")) is str:
        implied = lengths(schema["pattern"])
    elif type_name == "integer" and schema.get("format") == "int32":
        implied = (-(2**31), 2**31 - 1)
    elif type_name == "array" and schema.get("x-kubernetes-list-type") in ("set", "map"):
        implied = (0, _distinct_items(schema))
    elif type_name == "object":
        fields = fields_of(schema)
        always = {*required_of(schema), *(name for name in fields if has_default(schema, name))}
        is_closed = prunes(schema, OTHER_KEY) and not child_schema(schema, OTHER_KEY)
        implied = (len(always), len(fields) if is_closed else math.inf)
    return max(least, implied[0]), min(most, implied[1])


def _distinct_items(schema: Schema) -> float:
    """How many items a set or a map list can have."""
    items = child_schema(schema, 0) or {}
    keys = [child_schema(items, name) or {} for name in map_keys(schema)] or [items]
    return math.prod(len(enum_of(key)) or math.inf for key in keys)


def map_keys(schema: Schema) -> list[str]:
    names = schema.get("x-kubernetes-list-map-keys")
    return [name for name in names if type(name) is str] if type(names) is list else []


def has_default(schema: Schema, name: str) -> bool:
    return (child_schema(schema, name) or {}).get("default") is not None


def is_demanded(schema: Schema, name: str) -> bool:
    """Whether a writer must give a field: it is required, and no default stands in for it."""
    return name in required_of(schema) and not has_default(schema, name)


def examples(schema: Schema, sizes: tuple[float, ...] = ()) -> Iterator[Any]:
    """Small values that fit a schema. Values with a size, or numbers with a value, in `sizes` come first."""
    candidates = enum_of(schema)
    if not candidates:
        candidates = [value for name in types_of(schema) for value in _candidates(schema, name, sizes)]
    return (value for value in candidates if fits(value, schema))


def is_certain(schema: Schema) -> bool:
    """Whether a value that `fits` is sure to be taken. A format or a rule, here or further down, may refuse it."""
    if rules_of(schema) or (schema.get("format") and "string" in types_of(schema)):
        return False
    parts = [child_schema(schema, key) for key in (*required_of(schema), OTHER_KEY)] + [child_schema(schema, 0)]
    return all(is_certain(part) for part in parts if part)


def _candidates(schema: Schema, type_name: str, sizes: tuple[float, ...]) -> list[Any]:
    if type_name == "boolean":
        return [False, True]
    least, most = actual_range(schema, type_name)
    wanted = [size for size in (*sizes, max(least, 0), 1, most) if math.isfinite(size)]
    if type_name == "number":
        return [*wanted, 0.5]
    if type_name == "integer":
        return [int(size) for size in wanted]
    counts = [int(size) for size in wanted if 0 <= size <= _LARGEST_EXAMPLE]
    if type_name == "string":
        matching = samples(schema["pattern"]) if type(schema.get("pattern")) is str else []
        unanchored = [text for sample in matching[:1] for text in (f"{sample}?", f"?{sample}")]
        return [*("a" * count for count in counts), "A", "0", "?", *matching, *unanchored]
    if type_name == "array":
        return _lists(schema, counts)
    return _mappings(schema)


def _lists(schema: Schema, counts: list[int]) -> list[list[Any]]:
    lists: list[list[Any]] = [[]]
    is_unique = schema.get("x-kubernetes-list-type") in ("set", "map")
    for item in islice(examples(child_schema(schema, 0) or {"type": "string"}), 1):
        lists += [[item] * count for count in counts if count <= (1 if is_unique else 4)]
    return lists


def _mappings(schema: Schema) -> list[dict[str, Any]]:
    """A single example, which has only the required fields."""
    smallest = {}
    for name in required_of(schema):
        smallest[name] = next(examples(child_schema(schema, name) or {}), None)
    return [smallest]

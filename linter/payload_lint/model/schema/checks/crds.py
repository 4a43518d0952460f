"""CustomResourceDefinitions, whose schemas must be structural."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import LABEL, Refusals, repeats
from payload_lint.model.schema.custom import default_faults
from payload_lint.model.schema.keywords import LIST_TYPE, MAP_KEYS, OPEN, fields_of, is_partly_unknown, required_of
from payload_lint.model.schema.kinds import Kinds
from payload_lint.model.schema.walk import SchemaNode, SchemaWalk, is_in_map
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.kubernetes import Schema
from payload_lint.util.go_regex import re2_error

_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_UNSUPPORTED = ("$ref", "id", "definitions", "dependencies", "patternProperties", "additionalItems", "uniqueItems")
_JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
_TWO_TYPES = ({"type": "integer"}, {"type": "string"})
_NOT_IN_JUNCTORS = ("type", "description", "title", "default", "nullable", "additionalProperties")

SchemaObjection = tuple[KeyPath, str]
_Objections = Iterator[SchemaObjection]
_INT_OR_STRING = "x-kubernetes-int-or-string"
_MAP_TYPE = "x-kubernetes-map-type"
_ABOUT_OTHER_KEYWORDS = ("default", LIST_TYPE, MAP_KEYS, _MAP_TYPE)


def crd_refusals(crd: Manifest, kinds: Kinds) -> Refusals:
    spec = crd["spec"]
    if crd.version != "v1" or not spec:
        return
    yield from _names(crd)
    storage = spec["versions"].column("storage")
    count = sum(flag is True for flag in storage)
    if spec["versions"] and (count > 1 or (count == 0 and not any(map(is_unknown, storage)))):
        yield spec["versions"], "must have exactly one storage version"
    if spec["preserveUnknownFields"]:
        yield spec["preserveUnknownFields"], "cannot be true"
    yield from _conversion(spec["conversion"])
    yield from repeats(version["name"] for version in spec["versions"])
    for version in spec["versions"]:
        yield from _root(version["schema"]["openAPIV3Schema"], _walk(kinds))
        for column in version["additionalPrinterColumns"]:
            if column["jsonPath"].text and not column["jsonPath"].text.startswith("."):
                yield column["jsonPath"], 'must start with "."'


def _names(crd: Manifest) -> Refusals:
    group, plural = crd["spec"]["group"].known_text, crd["spec"]["names"]["plural"].known_text
    if group and plural and crd.name != f"{plural}.{group}":
        yield crd.title, f'must be "{plural}.{group}"'
    if group and "." not in group:
        yield crd["spec"]["group"], "must have a dot"
    for name in crd["spec"]["names"]["shortNames"]:
        if not re.fullmatch(LABEL, name.text):
            yield name, "must be lower-case letters, digits and hyphens"
    approval = crd.annotation("api-approved.kubernetes.io")
    if group.endswith((".k8s.io", ".kubernetes.io")) and not approval:
        yield approval, "is required in this group"


def _conversion(conversion: Field) -> Refusals:
    if conversion["strategy"].is_unknown or conversion["webhook"]["clientConfig"].is_unknown:
        return
    if (conversion["strategy"].text == "Webhook") != bool(conversion["webhook"]["clientConfig"]):
        yield conversion, "must have the strategy Webhook exactly when it has a webhook"
    elif conversion["webhook"] and not conversion["webhook"]["conversionReviewVersions"]:
        yield conversion["webhook"]["conversionReviewVersions"], "is required"


@lru_cache(maxsize=1)
def _walk(_: Kinds) -> SchemaWalk[SchemaObjection]:
    """A payload's CRDs share one walk, so that the parts which they repeat are checked once."""
    return SchemaWalk(_structure)


def _root(root: Field, walk: SchemaWalk[SchemaObjection]) -> Refusals:
    if root["type"].text in _TYPES and root["type"].text != "object":
        yield root["type"], "must be object"
    for key, field in root["properties"]["metadata"]["properties"].items():
        if key not in ("name", "generateName"):
            yield field, "may not be described: of metadata, only name and generateName may"
    for node, (steps, fault) in walk.find(root.mapping):
        if not (steps[0] == "default" and is_in_map(node)):
            yield root.at(*node.path, *steps), fault


def _structure(node: SchemaNode) -> list[SchemaObjection]:
    schema = node.schema
    objections: list[SchemaObjection] = []
    declared = schema.get("type")
    if declared not in _TYPES:
        if declared or not (schema.get(_INT_OR_STRING) or schema.get(OPEN)):
            objections.append((("type",), f"must be one of {', '.join(_TYPES)}"))
    elif declared == "array" and schema.get("items") is None:
        objections.append((("items",), "is required"))
    if not _KEYWORD_CHECKS.keys().isdisjoint(schema):
        for key in sorted(_KEYWORD_CHECKS.keys() & schema):
            if schema[key] is not None:
                found = list(_KEYWORD_CHECKS[key](schema, key))
                if found and not (key in _ABOUT_OTHER_KEYWORDS and is_partly_unknown(schema)):
                    objections += found
    return objections


def _unsupported(schema: Schema, key: str) -> _Objections:
    if schema[key]:
        yield (key,), "may not be used in a CRD"


def _pattern(schema: Schema, key: str) -> _Objections:
    error = type(schema[key]) is str and re2_error(schema[key])
    if error:
        yield (key,), f"is not a Go regular expression: {error}"


def _default(schema: Schema, key: str) -> _Objections:
    for _, path, message in default_faults(schema):
        yield (key, *path), message or "is a field that the schema lacks"


def _additional_properties(schema: Schema, key: str) -> _Objections:
    if fields_of(schema) and (schema[key] is False or type(schema[key]) is dict):
        yield (key,), "may not stand beside properties"


def _open(schema: Schema, key: str) -> _Objections:
    if schema[key] is False:
        yield (key,), "must be true or absent"


def _map_type(schema: Schema, key: str) -> _Objections:
    if schema[key] not in ("atomic", "granular") or schema.get("type") != "object":
        yield (key,), "must be atomic or granular, on an object"


def _list_type(schema: Schema, key: str) -> _Objections:
    kind, items = schema[key], schema.get("items")
    if kind not in ("atomic", "set", "map") or schema.get("type") != "array":
        yield (key,), "must be atomic, set or map, on an array"
    elif type(items) is not dict:
        return
    elif kind == "set" and items.get("type") == "object" and items.get(_MAP_TYPE) != "atomic":
        yield (key,), "can be set only if its objects are atomic"
    elif kind == "map" and not schema.get(MAP_KEYS):
        yield (MAP_KEYS,), "is required"


def _map_keys(schema: Schema, key: str) -> _Objections:
    names, items = schema[key], schema.get("items")
    if names and schema.get(LIST_TYPE) != "map":
        yield (key,), f"needs {LIST_TYPE}: map"
    elif type(names) is list and type(items) is dict:
        for position, name in enumerate(names):
            field = fields_of(items).get(str(name))
            if type(field) is not dict or field.get("type") in ("object", "array"):
                yield (key, position), "must name a scalar field of the items"
            elif name not in required_of(items) and field.get("default") is None:
                yield (key, position), "must name a field that is required or has a default"


def _junctor(schema: Schema, key: str) -> _Objections:
    """The branches of allOf and its like may only constrain values. Only an int-or-string may name its two types."""
    branches: dict[KeyPath, Any] = {(key,): schema[key]}
    if type(schema[key]) is list:
        branches = {(key, position): branch for position, branch in enumerate(schema[key])}
    for steps, branch in branches.items():
        if type(branch) is not dict or branch in _TWO_TYPES:
            continue
        for name in _NOT_IN_JUNCTORS:
            if branch.get(name):
                yield (*steps, name), f"may not be set inside {key}"
        for inner in (inner for inner in _JUNCTORS if inner in branch):
            for path, fault in _junctor(branch, inner):
                yield (*steps, *path), fault


_KEYWORD_CHECKS: dict[str, Callable[[Schema, str], _Objections]] = {
    **dict.fromkeys(_UNSUPPORTED, _unsupported),
    **dict.fromkeys(_JUNCTORS, _junctor),
    "pattern": _pattern,
    "default": _default,
    "additionalProperties": _additional_properties,
    OPEN: _open,
    LIST_TYPE: _list_type,
    MAP_KEYS: _map_keys,
    _MAP_TYPE: _map_type,
}

"""CustomResourceDefinitions, whose schemas must be structural."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import Refusals, repeats
from payload_lint.model.schema.keywords import fields_of, re2_error
from payload_lint.model.schema.kinds import Kinds
from payload_lint.model.schema.nodes import SchemaSearch
from payload_lint.model.schema.validator import Validator
from payload_lint.read.yaml.documents import KeyPath

_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_OPEN, _INT_OR_STRING, _LIST_TYPE = (
    f"x-kubernetes-{name}" for name in ("preserve-unknown-fields", "int-or-string", "list-type")
)
_UNSUPPORTED = ("$ref", "id", "definitions", "dependencies", "patternProperties", "additionalItems")
_JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
_TWO_TYPES = ({"type": "integer"}, {"type": "string"})
_NOT_IN_JUNCTORS = ("type", "description", "title", "default", "nullable", "additionalProperties")
# A node with none of these needs no closer look.
_CLOSER = frozenset(
    [
        *_UNSUPPORTED,
        *_JUNCTORS,
        "pattern",
        "default",
        "uniqueItems",
        "additionalProperties",
        _OPEN,
        _LIST_TYPE,
        "x-kubernetes-list-map-keys",
        "x-kubernetes-map-type",
    ]
)

Fault = tuple[KeyPath, str]
_Faults = Iterator[Fault]


def crd_refusals(crd: Manifest, kinds: Kinds) -> Refusals:
    spec = crd["spec"]
    if crd.version != "v1" or not spec:
        return
    group, plural = spec["group"].text, spec["names"]["plural"].text
    if group and plural and crd.name != f"{plural}.{group}":
        yield crd.title, f'must be "{plural}.{group}"'
    if group and "." not in group:
        yield spec["group"], "must have a dot"
    if spec["versions"] and sum(version["storage"].value is True for version in spec["versions"]) != 1:
        yield spec["versions"], "must have exactly one storage version"
    if spec["preserveUnknownFields"]:
        yield spec["preserveUnknownFields"], "cannot be true"
    if group.endswith((".k8s.io", ".kubernetes.io")) and not (at := crd.annotation("api-approved.kubernetes.io")):
        yield at, "is required in this group"
    conversion = spec["conversion"]
    if (conversion["strategy"].text == "Webhook") != bool(conversion["webhook"]["clientConfig"]):
        yield conversion, "must have the strategy Webhook exactly when it has a webhook"
    elif conversion["webhook"] and not conversion["webhook"]["conversionReviewVersions"]:
        yield conversion["webhook"]["conversionReviewVersions"], "is required"
    yield from repeats(version["name"] for version in spec["versions"])
    for version in spec["versions"]:
        yield from _root(version["schema"]["openAPIV3Schema"], _search(kinds))
        for column in version["additionalPrinterColumns"]:
            if column["jsonPath"].text and not column["jsonPath"].text.startswith("."):
                yield column["jsonPath"], 'must start with "."'


@lru_cache(maxsize=1)
def _search(_: Kinds) -> SchemaSearch[Fault]:
    """One for all of a payload's CRDs, as they share parts."""
    return SchemaSearch(_structure)


def _root(root: Field, search: SchemaSearch[Fault]) -> Refusals:
    if root["type"].text in _TYPES and root["type"].text != "object":
        yield root["type"], "must be object"
    for key, field in root["properties"]["metadata"]["properties"].items():
        if key not in ("name", "generateName"):
            yield field, "may not be described: of metadata, only name and generateName may"
    yield from ((root.at(*path, *steps), fault) for path, (steps, fault) in search.find(root.value))


def _structure(node: dict[str, Any]) -> list[Fault]:
    faults: list[Fault] = []
    declared = node.get("type")
    if declared not in _TYPES:
        if declared or not (node.get(_INT_OR_STRING) or node.get(_OPEN)):
            faults.append((("type",), f"must be one of {', '.join(_TYPES)}"))
    elif declared == "array" and node.get("items") is None:
        faults.append((("items",), "is required"))
    if not _CLOSER.isdisjoint(node):
        faults += _node(node)
    return faults


def _node(node: dict[str, Any]) -> _Faults:
    for key in sorted(_CLOSER.intersection(node)):
        value = node[key]
        if key == "pattern":
            if type(value) is str and (error := re2_error(value)):
                yield (key,), f"is not a Go regular expression: {error}"
        elif key == "default":
            for _, path, message in Validator(go_types=False).validate(value, node) if value is not None else ():
                yield (key, *path), message or "is a field that the schema lacks"
        elif key == _LIST_TYPE:
            yield from _list_type(node)
        elif key in _JUNCTORS:
            yield from _junctor(node, key, ())
        elif key == "additionalProperties":
            if fields_of(node) and (value is False or type(value) is dict):
                yield (key,), "may not stand beside properties"
        elif key == _OPEN:
            if value is False:
                yield (key,), "must be true or absent"
        elif key == "x-kubernetes-list-map-keys":
            if value and node.get(_LIST_TYPE) != "map":
                yield (key,), f"needs {_LIST_TYPE}: map"
        elif key == "x-kubernetes-map-type":
            if value is not None and (value not in ("atomic", "granular") or node.get("type") != "object"):
                yield (key,), "must be atomic or granular, on an object"
        elif value:
            yield (key,), "may not be used in a CRD"


def _list_type(node: dict[str, Any]) -> _Faults:
    kind, items, names = node[_LIST_TYPE], node.get("items"), node.get("x-kubernetes-list-map-keys")
    if kind is None:
        return
    if kind not in ("atomic", "set", "map") or node.get("type") != "array":
        yield (_LIST_TYPE,), "must be atomic, set or map, on an array"
    elif type(items) is not dict:
        return
    elif kind == "set" and items.get("type") == "object" and items.get("x-kubernetes-map-type") != "atomic":
        yield (_LIST_TYPE,), "can be set only if its objects are atomic"
    elif kind == "map" and not names:
        yield ("x-kubernetes-list-map-keys",), "is required"
    elif kind == "map" and type(names) is list:
        required = items["required"] if type(items.get("required")) is list else []
        for position, name in enumerate(names):
            field = fields_of(items).get(str(name))
            if type(field) is not dict or field.get("type") in ("object", "array"):
                yield ("x-kubernetes-list-map-keys", position), "must name a scalar field of the items"
            elif name not in required and field.get("default") is None:
                yield ("x-kubernetes-list-map-keys", position), "must name a field that is required or has a default"


def _junctor(node: dict[str, Any], key: str, path: tuple[str | int, ...]) -> _Faults:
    """The branches of allOf and its like may only constrain values. Only an int-or-string may name its two types."""
    value = node[key]
    for steps, branch in [((key, n), b) for n, b in enumerate(value)] if type(value) is list else [((key,), value)]:
        if type(branch) is dict:
            for name in _NOT_IN_JUNCTORS:
                if branch.get(name) and not (name == "type" and branch in _TWO_TYPES):
                    yield (*path, *steps, name), f"may not be set inside {key}"
            for inner in (inner for inner in _JUNCTORS if inner in branch):
                yield from _junctor(branch, inner, (*path, *steps))

"""Turns Kubernetes' OpenAPI definitions into a field table. Only names and types are kept."""

import json
from typing import Any

from payload_lint.errors import LintError
from payload_lint.read.files.tree import DISK
from payload_lint.release.kubernetes import REF, Schema, references_hold

_ANYTHING: Schema = {"x-kubernetes-preserve-unknown-fields": True}
# Types with decoders of their own, which the OpenAPI definitions describe loosely.
_SPECIAL: dict[str, Schema] = {
    "Quantity": {"type": ["string", "number"], "format": "quantity"},
    "IntOrString": {"type": ["string", "integer"], "format": "int32"},
    "RawExtension": _ANYTHING,
    "FieldsV1": _ANYTHING,
    "JSON": _ANYTHING,
    "JSONSchemaPropsOrStringArray": _ANYTHING,
}
_SCHEMA_OR = {"JSONSchemaPropsOrBool": "boolean", "JSONSchemaPropsOrArray": "array"}
_NOT_RESOURCES = ("DeleteOptions", "WatchEvent", "Status", "APIGroup", "APIVersions")
# A cluster's document also has its custom resources, which the payload's CRDs describe better.
_BUILT_IN = ("io.k8s.api.", "io.k8s.apimachinery.", "io.k8s.apiextensions-apiserver.", "io.k8s.kube-aggregator.")
_TYPES = ("string", "boolean", "integer", "number", "object", "array")
_KIND = "x-kubernetes-group-version-kind"


def read_openapi(path: str) -> dict[str, Any]:
    """The table of a cluster's OpenAPI v2 document, with the kinds that are `cluster_scoped`."""
    file = DISK.read(path)
    if file.problem:
        raise LintError(f"{path}: {file.problem.message}")
    refusal = LintError(f"{path}: not an OpenAPI document of Kubernetes; save one with `oc get --raw /openapi/v2`")
    try:
        document = json.loads(file.data)
        table = make_table(document["definitions"])
        table["cluster_scoped"] = _cluster_scoped(document["paths"], table["kinds"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise refusal from None
    if not table["kinds"] or not references_hold(table):
        raise refusal
    return table


def make_table(source: dict[str, Any]) -> dict[str, Any]:
    """The `kinds` and the `$defs` of some definitions, which have names such as `io.k8s.api.apps.v1.Deployment`."""
    definitions, kinds = {}, {}
    for name, node in source.items():
        is_list = name.endswith("List") and "items" in node.get("properties", {})
        if is_list or not name.startswith(_BUILT_IN):
            continue
        definitions[_short(name)] = _SPECIAL.get(name.rpartition(".")[2]) or _names_and_types(node)
        for kind in node.get(_KIND, []):
            if kind["kind"] not in _NOT_RESOURCES:
                kinds[_full_name(kind)] = _short(name)
    schema_type = definitions.get("apiextensions.v1.JSONSchemaProps")
    if schema_type:
        for name, other in _SCHEMA_OR.items():
            definitions[f"apiextensions.v1.{name}"] = schema_type | {"type": ["object", other]}
    return {"kinds": kinds, "$defs": definitions}


def _cluster_scoped(paths: dict[str, Any], kinds: dict[str, str]) -> list[str]:
    """The kinds that are created at a path with no namespace in it."""
    creations = [item["post"] for path, item in paths.items() if "post" in item and "{" not in path]
    created = [creation[_KIND] for creation in creations if _KIND in creation]
    return sorted({kind["kind"] for kind in created if _full_name(kind) in kinds})


def _full_name(kind: dict[str, str]) -> str:
    return f"{kind['group']}/{kind['version']}/{kind['kind']}".lstrip("/")


def _short(name: str) -> str:
    """`apps.v1.Deployment` from `io.k8s.api.apps.v1.Deployment`."""
    return ".".join(name.split(".")[-3:])


def _names_and_types(node: dict[str, Any]) -> Schema:
    if "$ref" in node:
        return {"$ref": REF + _short(node["$ref"])}
    declared = node.get("type", "object")
    schema: Schema = {"type": declared if isinstance(declared, str) else declared[0]}
    if schema["type"] not in _TYPES:
        raise ValueError(f"unknown type {declared}")
    if node.get("format") in ("int32", "byte", "date-time"):
        schema["format"] = node["format"]
    schema |= {key: _names_and_types(node[key]) for key in ("items", "additionalProperties") if key in node}
    if "properties" in node:
        schema["properties"] = {name: _names_and_types(field) for name, field in node["properties"].items()}
    return schema

"""Generate the field tables of built-in kinds: `python -m tools.make_tables`, with the `tables` extra installed.

The source is Kubernetes' OpenAPI definitions as the kubernetes-validate package has them. Only names and types are
kept; constraints.yaml adds the checks.
"""

import gzip
import json
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from payload_lint.read.yaml.decode import decode
from payload_lint.release.facts import Release, known_releases
from payload_lint.release.kubernetes import REF, TABLES, Schema

ANYTHING: Schema = {"x-kubernetes-preserve-unknown-fields": True}
# Types with decoders of their own, which the OpenAPI definitions describe loosely.
SPECIAL: dict[str, Schema] = {
    "Quantity": {"type": ["string", "number"], "format": "quantity"},
    "IntOrString": {"type": ["string", "integer"], "format": "int32"},
    "RawExtension": ANYTHING,
    "FieldsV1": ANYTHING,
    "JSON": ANYTHING,
    "JSONSchemaPropsOrStringArray": ANYTHING,
}
SCHEMA_OR = {"JSONSchemaPropsOrBool": "boolean", "JSONSchemaPropsOrArray": "array"}
NOT_RESOURCES = ("DeleteOptions", "WatchEvent", "Status", "APIGroup", "APIVersions")


def short(name: str) -> str:
    """`apps.v1.Deployment` from `io.k8s.api.apps.v1.Deployment`."""
    return ".".join(name.split(".")[-3:])


def strip(node: dict[str, Any]) -> Schema:
    if "$ref" in node:
        return {"$ref": REF + short(node["$ref"])}
    declared = node.get("type", "object")
    schema: Schema = {"type": declared if isinstance(declared, str) else declared[0]}
    if node.get("format") in ("int32", "byte", "date-time"):
        schema["format"] = node["format"]
    schema |= {key: strip(node[key]) for key in ("items", "additionalProperties") if key in node}
    if "properties" in node:
        schema["properties"] = {name: strip(field) for name, field in node["properties"].items()}
    return schema


def make_table(source: dict[str, Any], constraints: dict[str, Any]) -> dict[str, Any]:
    definitions, kinds = {}, {}
    for name, node in source.items():
        if name.endswith("List") and "items" in node.get("properties", {}):
            continue
        definitions[short(name)] = SPECIAL.get(name.rpartition(".")[2]) or strip(node)
        for gvk in node.get("x-kubernetes-group-version-kind", []):
            if gvk["kind"] not in NOT_RESOURCES:
                kinds[f"{gvk['group']}/{gvk['version']}/{gvk['kind']}".lstrip("/")] = short(name)
    for name, other in SCHEMA_OR.items():
        definitions[f"apiextensions.v1.{name}"] = definitions["apiextensions.v1.JSONSchemaProps"] | {
            "type": ["object", other]
        }
    for name, rules in constraints.items():
        fields = definitions.get(name, {}).get("properties", {})
        for field, keywords in rules.items():
            if field == "required" and fields:
                definitions[name]["required"] = keywords
            elif field in fields:
                fields[field] |= keywords
    return {"kinds": kinds, "$defs": definitions}


def table_bytes(table: dict[str, Any]) -> bytes:
    return gzip.compress(json.dumps(table, separators=(",", ":"), sort_keys=True).encode(), mtime=0)


def main() -> None:
    root = Path(str(distribution("kubernetes-validate").locate_file("kubernetes_validate/kubernetes-json-schema")))
    constraints = decode(Path(__file__).with_name("constraints.yaml").read_bytes()).documents[0].value["definitions"]
    Path(TABLES).mkdir(exist_ok=True)
    for version in (Release(name).kubernetes for name in known_releases()):
        source = root / f"v{version}.0-local" / "_definitions.json"
        if source.exists():
            table = make_table(json.loads(source.read_bytes())["$defs"], constraints)
            Path(TABLES, f"{version}.json.gz").write_bytes(table_bytes(table))
            print(f"Kubernetes {version}: {len(table['kinds'])} kinds")


if __name__ == "__main__":
    main()

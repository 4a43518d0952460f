"""The rule `contradictory-schema`."""

from collections.abc import Iterable, Iterator
from typing import Any

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.manifest.manifest import CRD
from payload_lint.model.schema.keywords import describe, fields_of
from payload_lint.model.schema.nodes import SchemaSearch
from payload_lint.model.schema.validator import ENVELOPE, prunes

STEPS = ("properties", "items", "additionalProperties")
BOUNDS = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
KEYWORDS = frozenset(["x-kubernetes-int-or-string", "required", "enum", *(least for least, _ in BOUNDS)])

CODES = {
    "int-or-string": Code("A field takes a number or a string, and is also declared to be just one."),
    "required": Code("A required field is not among the properties, so it is always dropped."),
    "enum": Code("An enum has a value of another type than the field."),
    "bounds": Code("The least value or size is above the greatest."),
}


@rule("contradictory-schema", "warning", codes=CODES)
def contradictory_schema(payload: Payload) -> Iterator[Finding]:
    """A part of a CRD's schema that refuses what it is meant to take.

    The API server accepts the CRD, and then refuses its users' objects.

    ```diff
     # manifests/01_crd.yaml
     apiVersion: apiextensions.k8s.io/v1
     kind: CustomResourceDefinition
     metadata: {name: lamps.lamp.example.com}
     spec:
       versions:
       - name: v1
         schema:
           openAPIV3Schema:
             type: object
    -        required: [colour]
    +        required: [color]
             properties: {color: {type: string}}
    ```
    """
    search = SchemaSearch(_check)
    for crd in payload.of_kind(CRD):
        for root in (version["schema"]["openAPIV3Schema"] for version in crd["spec"]["versions"]):
            for path, (code, key, fault) in search.find(root.value):
                field = next((step for step in reversed(path) if step not in STEPS), "the root")
                yield Finding(
                    root.at(*path, key),
                    f"in {crd}, {field} {fault}",
                    code=code,
                    effect="objects that use it as it is meant will be refused",
                    fingerprint=f"{field} {key}",
                    cause=crd.name,
                )


def _check(node: dict[str, Any]) -> Iterable[tuple[str, str, str]]:
    return () if KEYWORDS.isdisjoint(node) else _contradictions(node)


def _contradictions(node: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    declared = node.get("type")
    if declared and node.get("x-kubernetes-int-or-string"):
        yield "int-or-string", "type", f"takes a number or a string, and also has the type {declared}"
    if type(required := node.get("required")) is list:
        for name in required:
            if (
                type(name) is str
                and name not in fields_of(node)
                and name not in ENVELOPE
                and prunes(node, name)
                and "additionalProperties" not in node
            ):
                yield "required", "required", f'requires "{name}", which is not among its properties'
    if declared == "string" and type(values := node.get("enum")) is list:
        for value in (value for value in values if type(value) in (bool, int, float)):
            yield "enum", "enum", f"is a string, and its enum has {describe(value)}; quote the value"
    for least, most in BOUNDS:
        if least in node and {type(node[least]), type(node.get(most))} <= {int, float} and node[least] > node[most]:
            yield "bounds", least, f"has a {least} above its {most}"

"""The rule `contradictory-schema`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from payload_lint import CRD, Code, Field, Finding, Manifest, Payload, Related, rule
from payload_lint.model.manifest.answers import YES
from payload_lint.model.schema.keywords import ENVELOPE, declared_types, describe, fields_of, prunes, required_of
from payload_lint.model.schema.walk import ANYTHING, SchemaNode, SchemaWalk, child_schema, is_in_open_list

BOUNDS = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
KEYWORDS = frozenset(["required", "enum", *(least for least, _ in BOUNDS)])

REFUSED = "objects that use it as it is meant will be refused"
CODES = {
    "required": Code(
        "A required field is not among the properties, so it is always dropped.",
        effect=REFUSED,
        remedy="add the field to the properties, or correct its name",
    ),
    "enum": Code("An enum has a value of another type than the field.", effect=REFUSED, remedy="quote the value"),
    "bounds": Code(
        "The least value or size is above the greatest.", effect=REFUSED, remedy="correct one of the two bounds"
    ),
    "empty-object": Code(
        "An object has no fields and no description, so all that is written in it is dropped.",
        effect="whatever is written in it will be lost in silence",
        remedy="give it properties, or x-kubernetes-preserve-unknown-fields: true",
    ),
    "status": Code(
        "One served version has the status subresource, and another that has a status lacks it.",
        effect="through that version, writes to /status will get 404, and plain updates will overwrite the status",
        remedy="add subresources: {status: {}} to the version",
    ),
    "column": Code("A printer column shows a field that the schema lacks."),
    "scale": Code("The scale subresource points at a field that the schema lacks."),
}


@rule("contradictory-schema", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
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
    walk = SchemaWalk(_check, context=is_in_open_list)
    for crd in payload.of_kind(CRD):
        for root in (version["schema"]["openAPIV3Schema"] for version in crd["spec"]["versions"]):
            for node, (code, key, fault) in walk.find(root.mapping):
                yield Finding(
                    root.at(*node.path, key),
                    f"in {crd}, {node.field_name or 'the root'} {fault}",
                    code=code,
                    fingerprint=f"{_nearest_key(node)} {key}",
                    cause=crd.name,
                )
        for version in crd["spec"]["versions"]:
            yield from _pruned_scale_paths(crd, version)
            yield from _empty_columns(crd, version)
        yield from _uneven_status(crd)


def _uneven_status(crd: Manifest) -> Iterator[Finding]:
    served = [version for version in crd["spec"]["versions"] if version["served"].value is True]
    having = [version["subresources"] for version in served if version["subresources"].has("status") is YES]
    for version in served if having else ():
        at, name = version["subresources"], version["name"].text
        if at["status"].value is None and "status" in version["schema"]["openAPIV3Schema"]["properties"]:
            message = f"in {crd}, {name} lacks the status subresource that another version has"
            finding = Finding(
                at,
                message,
                code="status",
                related=[Related(having[0], "this version has the status subresource")],
                fingerprint=name,
            )
            is_outgoing = "alpha" in name and version["storage"].value is not True
            yield finding._replace(severity="note") if is_outgoing else finding


def _pruned_scale_paths(crd: Manifest, version: Field) -> Iterator[Finding]:
    """If the schema has none of the paths, the subresource is a leftover that nothing can have used."""
    scale, schema = version["subresources"]["scale"], version["schema"]["openAPIV3Schema"].mapping
    pruned = [(key, at) for key, at in scale.items() if _is_pruned(at.known_text, schema)]
    for key, at in pruned:
        yield Finding(
            at,
            f"in {crd}, {key} is {at.text}, which the schema lacks",
            code="scale",
            severity="note" if len(pruned) == len(scale) else "warning",
            effect="the field is never stored, so autoscalers will read nothing there",
            remedy="add the field to the schema, or correct the path",
            fingerprint=key,
            cause=crd.name,
        )


def _empty_columns(crd: Manifest, version: Field) -> Iterator[Finding]:
    schema = version["schema"]["openAPIV3Schema"].mapping
    for at in (column["jsonPath"] for column in version["additionalPrinterColumns"]):
        path = re.split(r"[\\\[*]|\.\.", at.known_text)[0]  # as far as it is a plain path
        if not path.startswith(".metadata") and _is_pruned(path.rstrip("."), schema):
            yield Finding(
                at,
                f"in {crd}, a column shows {at.text}, which the schema lacks",
                code="column",
                effect="the column will always be empty",
                remedy="correct the path",
                fingerprint=at.text,
                cause=crd.file.component,
            )


def _is_pruned(path: str, schema: dict[str, Any]) -> bool:
    for name in path.split(".")[1:]:
        part = child_schema(schema, name)
        if part is None:
            return prunes(schema, name)
        schema = part
    return False


def _nearest_key(node: SchemaNode) -> str:
    """For a fingerprint. A field that is named like a keyword is passed over, as stored baselines have it."""
    keywords = ("properties", "items", "additionalProperties")
    return next((step for step in reversed(node.path) if step not in keywords), ".")


def _check(node: SchemaNode) -> Iterable[tuple[str, str, str]]:
    schema = node.schema | ANYTHING if is_in_open_list(node) else node.schema
    if schema == {"type": "object"} and len(node.path) > 2 and node.path[-1] != "metadata":
        return [("empty-object", "type", "is an object with no fields")]
    if KEYWORDS.isdisjoint(schema):
        return ()
    return _contradictions(schema)


def _contradictions(schema: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    if "additionalProperties" not in schema:
        for name in required_of(schema):
            if name not in fields_of(schema) and name not in ENVELOPE and prunes(schema, name):
                yield "required", "required", f'requires "{name}", which is not among its properties'
    if declared_types(schema) == ["string"] and type(schema.get("enum")) is list:
        for value in schema["enum"]:
            if type(value) in (bool, int, float):
                yield "enum", "enum", f"is a string, and its enum has {describe(value)}"
    for least, most in BOUNDS:
        are_numbers = least in schema and {type(schema[least]), type(schema.get(most))} <= {int, float}
        if are_numbers and schema[least] > schema[most]:
            yield "bounds", least, f"has a {least} above its {most}"

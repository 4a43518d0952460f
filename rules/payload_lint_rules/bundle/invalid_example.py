"""The rule `invalid-example`."""

from collections.abc import Iterator
from itertools import accumulate

from payload_lint import Code, Field, Finding, Manifest, Payload, Related, did_you_mean, rule
from payload_lint.model.manifest.field import short_path
from payload_lint.model.schema.custom_resources import faults_on_create
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.kinds import served_versions
from payload_lint.model.schema.walk import schema_at
from payload_lint.read.files.bundles import CSV
from payload_lint.read.yaml.documents import NEWEST, Refusal
from payload_lint.read.yaml.json_values import build_json
from payload_lint.read.yaml.positions import Layout

EXAMPLES = "alm-examples"
REFUSED = "a user who creates the example as it is offered will be refused"
CODES = {
    "refused": Code("Its CRD refuses it.", effect=REFUSED, remedy="correct the example, or the CRD's schema"),
    "dropped": Code(
        "It has a field that its CRD does not.",
        effect="the field will be dropped from what a user creates, or the request will be refused",
        remedy="correct or remove the field, or add it to the CRD's schema",
    ),
    "version": Code("Its CRD does not serve its version.", effect=REFUSED, remedy="use a version that the CRD serves"),
}


@rule("invalid-example", "warning", codes=CODES, origins=("bundle",))
def invalid_example(payload: Payload) -> Iterator[Finding]:
    """An entry of `alm-examples` that does not fit its CRD.

    The console offers each example to users as the start of their own resource. Each is judged alone, as the API server
    would judge it, after defaults are filled in. It stops no install. An example that is invalid on purpose, such as
    one with a licence that the user must accept, needs an ignore.

    ```diff
     # bundle/lamp.clusterserviceversion.yaml
     apiVersion: operators.coreos.com/v1alpha1
     kind: ClusterServiceVersion
     metadata:
       name: lamp.v1.4.0
       annotations:
    -    alm-examples: '[{"apiVersion": "example.com/v1", "kind": "Lamp", "watts": "9"}]'
    +    alm-examples: '[{"apiVersion": "example.com/v1", "kind": "Lamp", "watts": 9}]'
     # bundle/lamps.yaml
     apiVersion: apiextensions.k8s.io/v1
     kind: CustomResourceDefinition
     metadata: {name: lamps.example.com}
     spec:
       group: example.com
       names: {kind: Lamp}
       versions:
       - name: v1
         schema:
           openAPIV3Schema:
             type: object
             properties: {watts: {type: integer}}
    ```
    """
    for csv in payload.of_kind(CSV):
        annotation = csv.annotation(EXAMPLES)
        if annotation.text.strip():
            yield from _in_annotation(annotation, payload)


def _in_annotation(annotation: Field, payload: Payload) -> Iterator[Finding]:
    """Each finding points at its own line of the annotation's text."""
    data = annotation.text.encode(errors="replace")
    try:
        examples = build_json(data).value
    except ValueError:
        return  # embedded-text reports it
    except Refusal as refusal:
        payload.solver.given_up.add(f"the {EXAMPLES} in {annotation.source.file.path}, where {refusal}")
        return
    layout = Layout(data, NEWEST)
    line_starts = [0, *accumulate(len(line) + 1 for line in annotation.text.split("\n"))]
    for number, body in enumerate(examples if type(examples) is list else []):
        if type(body) is not dict:
            continue
        for finding in _faults(Manifest(annotation.source.file, 0, body), payload):
            assert isinstance(finding.at, Field)
            region = layout.find(0, (number, *finding.at.path))
            offset = line_starts[min(region.line, len(line_starts)) - 1] + region.column
            yield finding._replace(at=annotation, offset=offset)


def _faults(example: Manifest, payload: Payload) -> Iterator[Finding]:
    """Only the bundle's own CRDs judge. The findings of one example are reported together."""
    kind = payload.kinds.of(example)
    crd = next((crd for crd in kind.crds if crd.origin.is_bundle), None) if kind else None
    if crd is None:
        return
    subject = f"the example of {example.kind}"
    if example.version not in served_versions(crd):
        message = f'{subject} has the version "{example.version}", which its CRD does not serve'
        related = [Related(crd["spec"]["versions"], "the versions of the CRD")]
        yield Finding(example["apiVersion"], message, code="version", related=related, fingerprint=example.kind)
        return
    schema = crd.schema(example.version)
    if not schema or crd.version != "v1":  # an older CRD keeps unknown fields
        return
    for sort, path, fault in faults_on_create(example.body, crd, example.version, payload.release):
        at = example.at(*path)
        if path[:1] == ("status",):
            continue
        message = f"in {subject}, {short_path(at) or 'the object'} {fault}"
        if sort == "unknown":
            hint = did_you_mean(str(path[-1]), fields_of(schema_at(schema, path[:-1])))
            message = f"{subject} has the unknown field {short_path(at)}{hint}"
        yield Finding(
            at,
            message,
            code="dropped" if sort == "unknown" else "refused",
            related=[Related(crd.title, f"{crd} has the schema")],
            fingerprint=f"{example.kind} {at}",
            cause=example.kind,
        )

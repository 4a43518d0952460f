"""The rule `invalid-field`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, near_miss, rule
from payload_lint.model.admission.writes import creation_of, has_mutator
from payload_lint.model.manifest.field import Document, Field, short_path
from payload_lint.model.payload import is_bundle, once_per_payload
from payload_lint.model.schema.checks import refusals
from payload_lint.model.schema.custom_resources import breaks_rules_once_stored
from payload_lint.model.schema.walk import schema_at
from payload_lint.model.staleness import KEEP_IF_NEW
from payload_lint.model.update.results import update_results
from payload_lint.model.update.rewrites import rewritten
from payload_lint.model.update.successions import assumption_of_update, deployed_variants, evidence_of_update
from payload_lint.model.workloads.copied_labels import unquoted_label_values
from payload_lint.read.yaml.documents import KeyPath
from payload_lint_rules.apply.violations import intended_path, may_be_new_choice, wrong_value
from payload_lint_rules.update.remedies import NEW_NAME, unless_it_loses_data

REFUSED = "the API server will refuse it, and the CVO will retry for ever"
CODES = {
    "type": Code("A value has the wrong type.", blocks="both", remedy="give the field a value of that type"),
    "value": Code("A value breaks its schema.", blocks="both", remedy="give the field a value that its schema takes"),
    "missing": Code("A required field is absent.", blocks="both", remedy="add the field"),
    "rule": Code("A CEL rule of its CRD refuses it.", blocks="both", remedy="change the values so that the rule holds"),
    "server-check": Code(
        "It fails a check of the API server that no schema expresses.",
        about_several_fields=True,
        blocks="both",
        remedy="correct the field",
    ),
    "unquoted": Code(
        "A template copies labels in a loop, and does not quote their values.",
        "warning",
        effect='a value such as "true" or "1" will not be a string, and the operator will fail to apply the object',
        remedy="put the value in quotes",
    ),
    "merged": Code(
        "It is valid by itself, but not once the CVO has merged it with what is stored.",
        blocks="updates",
        rests_on_data=True,
    ),
}


@rule("invalid-field", "error", codes=CODES, origins=("payload", "operand", "bundle"))
def invalid_field(payload: Payload) -> Iterator[Finding]:
    """A value, name or RBAC rule that the API server refuses.

    Built-in kinds are checked against the release's Kubernetes version, and custom resources against their CRDs, CEL
    rules included. A custom resource is checked after its nulls are dropped and its defaults filled in. It is a warning
    if a mutating webhook may mend it, or if the schema comes from the release index, which may be out of date.

    The server also judges what the CVO makes of a manifest and the stored object: on every later pass, and on
    update.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-reader}
     rules:
     - resources: [pods]
    +  apiGroups: [""]
       verbs: [get]
    ```

    In an operand, what the operator's code usually fills in may be absent. Anything else that is absent is a warning.

    Fix safety: safe. It only quotes a value.
    """
    undecodable = {violation.manifest for violation in payload.violations if violation.kind == "type"}
    for finding in _as_written(payload, undecodable):
        if isinstance(finding.at, Field) and finding.at.source.file.origin.is_operand:
            yield from _in_operand(finding, finding.at, payload)
        elif is_bundle(payload):
            yield finding._replace(effect="it will be refused, and OLM will fail to install the bundle")
        else:
            yield finding
    if not is_bundle(payload):
        yield from _merged(payload.without_operands, undecodable)
    for operand in payload.operands:
        for at in unquoted_label_values(operand):
            yield Finding(at, f"{operand} copies values into {short_path(at.parent)} without quotes", code="unquoted")


def _merged(payload: Payload, undecodable: set[Manifest]) -> Iterator[Finding]:
    reported = set(undecodable)
    for result in rewritten(payload):
        new = result.new
        if result.plan and new not in reported and result.refused:
            reported.add(new)
            at, fault = result.refused[0]
            message = f"once {new} is merged with its own stored form, {short_path(at)} {fault}"
            yield Finding(
                new.at(*at.path), message, code="merged", blocks="both", effect=REFUSED, remedy="name the ports"
            )
    for succession, result in update_results(payload):
        old, new, witness, start = succession
        if old.origin.is_index or new in reported or result.frozen or not result.refused:
            continue
        at, fault = result.refused[0]
        yield Finding(
            new.at(*at.path),
            f"once {new} is merged with the previous release's object, {short_path(at)} {fault}",
            code="merged",
            evidence=evidence_of_update(succession, payload.release),
            assumes=assumption_of_update(succession, payload.release),
            related=[Related(old.at(*at.path), "as the previous release has it")],
            witness=witness,
            start=start.name,
            effect=REFUSED,
            remedy=unless_it_loses_data(NEW_NAME, old, "restore the old value"),
        )


def _as_written(payload: Payload, undecodable: set[Manifest]) -> Iterator[Finding]:
    misspelt = {(one.manifest, intended_path(one)) for one in payload.violations if one.kind == "unknown"}
    for violation in payload.violations:
        panics = violation.kind == "type" and payload.kinds.is_typed(violation.manifest)
        if violation.kind == "unknown" or panics:
            continue  # unknown-field and cvo-panic report these
        finding = wrong_value(violation)._replace(code=violation.kind, effect=REFUSED, witness=violation.witness)
        if (violation.manifest, violation.at.path) in misspelt:
            finding = finding._replace(remedy="correct the misspelt or misplaced key")
        if may_be_new_choice(violation, payload.release):
            finding = finding._replace(evidence="data", remedy=KEEP_IF_NEW)
        if violation.crd:
            finding = _in_custom_resource(finding, violation.manifest, violation.crd, payload)
        yield finding
    for manifest in (manifest for manifest in payload.live if manifest not in undecodable):
        for at, fault in refusals(manifest, payload.kinds):
            yield Finding(at, f"in {manifest}, {short_path(at)} {fault}", code="server-check", effect=REFUSED)


def _in_custom_resource(finding: Finding, resource: Manifest, crd: Manifest, payload: Payload) -> Finding:
    creation, previous = creation_of(resource, payload), payload.cvo.previous
    if creation and has_mutator(creation, payload):
        finding = finding._replace(evidence="guess", assumes="no mutating webhook or policy corrects the object")
    is_new = previous and not deployed_variants(previous, resource, payload)
    if finding.code == "rule" and not is_new and not breaks_rules_once_stored(resource.body, crd, resource.version):
        finding = finding._replace(blocks="installs")
    return finding


def _in_operand(finding: Finding, at: Field, payload: Payload) -> Iterator[Finding]:
    """Only a value that is written out is proof. The operator's code may add what is absent, such as a volume."""
    key = at.path[-1] if at.path else ""
    if not at and (isinstance(key, int) or key in payload.release.names("operands/filled_in")):
        return
    if at.text.isupper() and "_" in at.text and str(key).upper().endswith(at.text.rpartition("_")[2]):
        return  # a marker that is named for its field, as in schedule: CRON_SCHEDULE
    finding = finding._replace(effect="the operator will fail to apply it", witness=None)
    # Any other word in capitals may be a marker too, unless it stands for one of the field's own choices.
    may_be_marker = at.text.isupper() and not _is_choice_in_capitals(at, payload)
    is_literal = bool(at) and not isinstance(at.value, dict | list) and not may_be_marker
    if finding.fix:  # it quotes the value, and some operators' decoders take a number or a boolean for a string
        yield finding._replace(evidence="guess", assumes="the operator's decoder does not turn the value into a string")
    elif finding.code == "type":
        yield finding
    elif at.path[-3::2] == ("volumeMounts", "name") and isinstance(at.source, Manifest):
        is_typo = near_miss(at.text, (volume["name"].text for volume in at.source.pod["volumes"]))
        yield finding._replace(evidence="guess", severity="warning" if is_typo else "note")
    elif is_literal:
        yield finding
    else:
        yield finding._replace(evidence="guess")


def _is_choice_in_capitals(at: Field, payload: Payload) -> bool:
    """As IF_NOT_PRESENT is for IfNotPresent, or TCPP for TCP."""
    choices = [str(choice).upper() for choice in _choices(payload).get((at.source, at.path), ())]
    word = re.sub("[_-]", "", at.text)
    return word in choices or near_miss(word, choices) is not None


@once_per_payload
def _choices(payload: Payload) -> dict[tuple[Document, KeyPath], list[object]]:
    """The enum of each field that breaks its schema."""
    enums = {(one.at.source, one.at.path): schema_at(one.schema, one.at.path).get("enum") for one in payload.violations}
    return {place: enum for place, enum in enums.items() if type(enum) is list}

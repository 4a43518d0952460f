"""The rule `policy-denies`."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from payload_lint import Code, Finding, Identity, Manifest, Payload, Related, rule
from payload_lint.model.admission.policies import (
    Enforced,
    checked_writes,
    enforced_policies,
    is_checked,
    is_enforced_by_then,
)
from payload_lint.model.admission.policy_expressions import Denial, Expressions
from payload_lint.model.admission.requests import scope_of
from payload_lint.model.admission.writes import Write
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.hints import hint_for
from payload_lint.model.manifest.evidence import blocked_in, evidence_from
from payload_lint.model.manifest.field import Field
from payload_lint.model.update.stored import StoredForm
from payload_lint.model.update.successions import updating_cluster
from payload_lint.release.facts import is_past_data
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import listed, shortened

DENIED = "every request that the policy matches will be denied"
CODES = {
    "write": Code(
        "It denies an object or a tombstone that the payload ships.",
        blocks="both",
        assumes="the policy sees the object as it is written, and is in force when the CVO writes it",
    ),
    "parameter": Code(
        "Some clusters get it without its parameter, so it denies all that it matches.",
        "warning",
        assumes="no operator creates the parameter on those clusters",
    ),
    "parameter-kind": Code(
        "Some clusters do not serve the kind of its parameter as it is named.",
        "warning",
        assumes="no operator creates the CRD on those clusters",
    ),
}


class _DeniedWrite(NamedTuple):
    write: Write
    denial: Denial
    witness: Cluster
    is_proven: bool


@rule("policy-denies", "error", codes=CODES)
def policy_denies(payload: Payload) -> Iterator[Finding]:
    """An admission policy that denies the CVO's own writes, or lacks its parameter.

    The CVO's requests pass through the payload's policies as anyone's do. It is an error if the policy is surely in
    place by then. It is a warning if the two race, or if a label, an annotation or a key that somebody has added to the
    stored object could let an update through.

    A policy sees the object with the server's defaults, and on update merged with the stored one. Whatever the server
    may allocate or rewrite is unknown, and so are `authorizer`, `params`, and an object that a mutating webhook may
    change. Nothing is reported that depends on an unknown. An expression that reads a field which is surely absent
    fails, and that denies the write unless the `failurePolicy` is `Ignore`.

    Operands are not checked, since it is not known when, or in what form, an operator writes them.

    ```diff
     # manifests/01_policy.yaml
     apiVersion: admissionregistration.k8s.io/v1
     kind: ValidatingAdmissionPolicy
     metadata: {name: lamp}
     spec:
       matchConstraints:
         resourceRules:
         - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
       validations:
       - expression: object.metadata.name.startsWith('lamp-')
     ---
     apiVersion: admissionregistration.k8s.io/v1
     kind: ValidatingAdmissionPolicyBinding
     metadata: {name: lamp}
     spec: {policyName: lamp, validationActions: [Deny]}
     # manifests/02_settings.yaml
     apiVersion: v1
     kind: ConfigMap
    -metadata: {name: settings, namespace: openshift-lamp}
    +metadata: {name: lamp-settings, namespace: openshift-lamp}
    ```
    """
    for enforced in enforced_policies(payload):
        yield from _denied(enforced, payload)
        yield from _without_parameter(enforced, payload)


def _denied(enforced: Enforced, payload: Payload) -> Iterator[Finding]:
    writes = list(checked_writes(enforced, payload))
    if not writes or (
        enforced.parameter_kind and enforced.binding["spec"]["paramRef"]["parameterNotFoundAction"].text != "Deny"
    ):
        return  # without its parameter, such a binding checks nothing
    expressions = Expressions(enforced.policy["spec"])

    def denial_of(write: Write) -> Denial | None:
        return expressions.denial(scope_of(write, payload), enforced.fails_closed)

    def holds_after_edits(write: Write) -> bool:
        edited = write._replace(follows_edits=True)
        return write.mode == "install" or (is_checked(enforced, edited, payload) and denial_of(edited) is not None)

    denied = []
    for write in writes:
        denial = denial_of(write)
        witness = _witness(enforced, write, payload) if denial else None
        if denial and witness:
            is_on_stored_object = write.operation != "DELETE" or write.old is not None
            is_proven = (
                is_on_stored_object and is_enforced_by_then(enforced, write, payload) and holds_after_edits(write)
            )
            denied.append(_DeniedWrite(write, denial, witness, is_proven))
    for alike in grouped(denied, lambda one: one.write.manifest).values():
        yield _finding(enforced, [one for one in alike if one.is_proven] or alike, payload)


def _witness(enforced: Enforced, write: Write, payload: Payload) -> Cluster | None:
    conditions = [standalone(payload.release), *(m.condition for m in _grounds(enforced, write, payload))]
    if write.operation == "UPDATE" and write.old and payload.cvo.previous:
        return updating_cluster(payload, payload.cvo.previous, write.old, conditions)
    return payload.solver.find_cluster(conditions)


def _grounds(enforced: Enforced, write: Write, payload: Payload) -> list[Manifest]:
    """The manifests that a denial rests on. A CRD is among them, for its defaults."""
    crd = StoredForm(write.manifest, payload).crd
    return [write.manifest, *enforced, *([crd] if crd else [])]


def _finding(enforced: Enforced, denied: list[_DeniedWrite], payload: Payload) -> Finding:
    write, (entry, missing), witness, is_proven = denied[0]
    manifest = write.manifest
    reason = shortened(" ".join((entry["message"].text or entry["expression"].text).split()), 120)
    evidence = evidence_from(*_grounds(enforced, write, payload)) if is_proven else "guess"
    if evidence == "files" and is_past_data(payload.release) and payload.kinds.built_in_schema(manifest):
        evidence = "data"  # a later API server may keep or fill in fields that we take for absent
    return Finding(
        manifest.title,
        f"{enforced.policy} denies {manifest.in_words}: {reason}",
        code="write",
        evidence=evidence,
        blocks=blocked_in({one.write.mode for one in denied}),
        related=[
            Related(
                entry["expression"],
                f'this fails, as there is no "{missing}"' if missing else "this expression is false for the object",
            ),
            Related(enforced.binding.title, "this binding enforces the policy"),
        ],
        witness=witness,
        effect="the CVO will retry for ever",
        remedy="exempt the CVO's account in the policy's matchConditions, or change the object",
        fingerprint=enforced.policy.name,
        cause=enforced.policy.name,
    )


def _without_parameter(enforced: Enforced, payload: Payload) -> Iterator[Finding]:
    kind, parameter = enforced.parameter_kind, enforced.required_parameter(payload)
    if kind and enforced.fails_closed:
        findings = list(_unreadable_kind(enforced, kind, payload))
        if kind.group not in payload.kinds.built_in_groups:
            findings += _lacking(enforced, kind, enforced.policy["spec"]["paramKind"]["kind"], payload)
        if findings:
            yield findings[0]._replace(code="parameter-kind")
            return
    # An operator or an administrator may make a parameter that no manifest has, unless it is clear what was meant.
    if parameter and (payload.providers.manifests(parameter) or hint_for(payload, parameter)):
        yield from _lacking(enforced, parameter, enforced.binding["spec"]["paramRef"]["name"], payload)


def _unreadable_kind(enforced: Enforced, api: Identity, payload: Payload) -> Iterator[Finding]:
    written, namespace = enforced.policy["spec"]["paramKind"], enforced.binding["spec"]["paramRef"]["namespace"]
    kind, version = payload.kinds.known.get(api), written["apiVersion"].text.rpartition("/")[2]
    denies = partial(Finding, evidence="data" if is_past_data(payload.release) else "guess", effect=DENIED)
    if not kind and api.group in payload.kinds.built_in_groups:
        yield denies(written["kind"], f"{enforced.policy} needs {api}, which does not exist", remedy="correct the kind")
    elif kind and kind.versions and version not in kind.versions:
        message = f"{enforced.policy} needs the version {version} of {api}, which is not served"
        yield denies(written["apiVersion"], message, remedy=f"use {listed(sorted(kind.versions), 'or')}")
    elif kind and not kind.namespaced and namespace:
        message = f"{enforced.binding} gives its parameter a namespace, and {api} has none"
        yield denies(namespace, message, remedy="remove the namespace")


def _lacking(enforced: Enforced, target: Identity, at: Field, payload: Payload) -> Iterator[Finding]:
    witness = payload.solver.find_cluster([m.condition for m in enforced], payload.providers.conditions(target))
    if witness and not may_be_unread(payload, target):
        yield Finding(
            at,
            f"{at.source} needs {target}, which some clusters that get it lack{hint_for(payload, target)}",
            code="parameter",
            evidence="guess",
            related=[
                Related(provider.title, f"those clusters do not get {provider}")
                for provider in payload.providers.manifests(target)[:1]
            ],
            witness=witness,
            effect=DENIED,
            remedy="ship the parameter to every cluster that gets the binding, or correct its name",
        )

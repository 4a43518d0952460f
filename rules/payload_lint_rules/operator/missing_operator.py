"""The rule `missing-operator`."""

from collections.abc import Iterator
from functools import partial

from payload_lint import Code, Condition, Finding, Fix, Manifest, Payload, Related, keys, rule
from payload_lint.model.conditions.profiles import hosted, standalone
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.manifest.manifest import any_from_index, from_files
from payload_lint.model.workloads.chain import any_one_of, cluster_with, link, workload_of
from payload_lint.model.workloads.operators import (
    OperatorGuess,
    cluster_operators_by_deployment,
    operator_guesses,
    operators_of,
    signs,
)
from payload_lint_rules.needs.gating import RISK, with_capabilities
from payload_lint_rules.operator.chain_findings import with_levels

NO_STATUS = "nothing will report the ClusterOperator"
CODES = {
    "absent": Code(
        "No Deployment reports it.",
        blocks="both",
        assumes="the operator's Deployment is not in files that were left out of this run",
    ),
    "deleted": Code("Its operator has a tombstone.", blocks="both"),
    "left-out": Code(
        "Some standalone clusters get it without its operator.",
        blocks="both",
        assumes="no other Deployment reports this ClusterOperator on those clusters",
    ),
    "no-pods": Code("Its operator is paused, or scaled to zero.", blocks="both"),
    "hosted": Code(
        "Hosted clusters get it without its operator.",
        "warning",
        rests_on_data=True,
        assumes="HyperShift does not report this ClusterOperator itself",
    ),
}


@link("operator")
def operator_faults(payload: Payload) -> Iterator[Finding]:
    """Every cluster that gets a ClusterOperator must run the Deployment that reports it.

    Where the Deployment is missing, the `workload` of the finding is the ClusterOperator itself.
    """
    if kind_may_be_unread(payload, "Deployment"):
        return
    for status, guess in operator_guesses(payload).items():
        if not from_files([status, *guess.variants]) or status.annotation(keys.DELETE):
            continue
        absent = _without_operator(status, guess, payload)._replace(within=standalone(payload.release))
        rivals = [other for other in guess.others if any(signs(other, status))]
        even_with_rivals = absent._replace(fixed_by=any_one_of([*guess.variants, *rivals]))
        if not cluster_with(even_with_rivals, payload, as_written=True):
            absent = absent._replace(evidence="guess")  # other Deployments, nearly as likely, cover those clusters
        yield absent
        if not cluster_with(absent, payload) and status.name not in payload.release.names("hosted_cluster_operators"):
            yield absent._replace(code="hosted", within=hosted(payload.release), evidence="guess")
    for operator in cluster_operators_by_deployment(payload):
        yield from _idle(operator)


@rule("missing-operator", "error", codes=CODES, links=[operator_faults])
def missing_operator(payload: Payload) -> Iterator[Finding]:
    """A ClusterOperator on a cluster that does not get the Deployment which reports it.

    The CVO waits at a ClusterOperator for ever. The Deployment may have been removed or deleted, or have a capability,
    a feature set or a gate that the ClusterOperator lacks.

    It is a warning on hosted clusters, where HyperShift may run the operator elsewhere. It is also a warning if the
    files have no Deployment and may not be all that ships, since the operator may come from another image.

    Operands are not checked, since the CVO waits only for the ClusterOperators that it applies.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata:
       name: lamp-operator
       namespace: default
    -  annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
     # manifests/09_status.yaml
     apiVersion: config.openshift.io/v1
     kind: ClusterOperator
     metadata: {name: lamp}
     status:
       versions: [{name: operator, version: 0.0.1-snapshot}]
    ```

    Fix safety: unsafe. It gives the ClusterOperator the capability of its operator. If the ClusterOperator has shipped
    without it, an update turns the capability on for clusters that opted out.
    """
    for fault in operator_faults(payload):
        for finding in with_levels([fault], payload):
            if fault.code == "left-out":
                finding = finding._replace(
                    fix=_gating(workload_of(fault), [group[0] for group in fault.fixed_by], payload)
                )
            yield finding


def _gating(status: Manifest, operators: list[Manifest], payload: Payload) -> Fix | None:
    """Give the ClusterOperator the capabilities of its operator, if they are all that keeps the two apart."""
    on_standalone = standalone(payload.release)
    conditions = [m.condition for m in operators if payload.solver.find_cluster([m.condition, on_standalone])]
    if not conditions or status.origin.is_index:
        return None
    shared = frozenset.intersection(*(condition.capabilities for condition in conditions))
    missing = shared - status.condition.capabilities
    gated = status.condition & Condition(capabilities=missing)
    if not missing or payload.solver.find_cluster([gated, on_standalone], conditions):
        return None
    return Fix([with_capabilities(status, missing)], RISK)


def _without_operator(status: Manifest, guess: OperatorGuess, payload: Payload) -> Finding:
    variants = guess.variants if guess.sure else [*guess.variants, *guess.others]
    tombstones = _operator_tombstones(status, variants, payload)
    places = [Related(variant.metadata["annotations"], f"those clusters do not get {variant}") for variant in variants]
    places += [Related(tombstone.annotation(keys.DELETE), f"{tombstone} is deleted") for tombstone in tombstones]
    unreported = partial(Finding, workload=status, at=status.title, effect=NO_STATUS, related=places)
    if variants:
        fault = unreported(
            code="left-out",
            message=f"the CVO will wait for {status} on clusters that do not get its operator, {variants[0]}",
            remedy="give the ClusterOperator and its operator the same annotations",
            fixed_by=any_one_of(variants),
            evidence="index" if any_from_index(variants) else "files",
        )
        if status.origin.is_index:  # point at what the user can change
            return fault._replace(
                at=from_files(variants)[0].title, related=[Related(status.title, f"the CVO waits for {status}")]
            )
        return fault
    remedy = "ship the operator, or drop the ClusterOperator"
    if tombstones:
        message = f"the CVO will wait for {status}, but its operator, {tombstones[0]}, is deleted"
        return unreported(code="deleted", message=message, remedy=remedy)
    message = f"the CVO will wait for {status}, but no Deployment reports it"
    return unreported(code="absent", message=message, remedy=remedy, evidence=_absence_evidence(status, payload))


def _absence_evidence(status: Manifest, payload: Payload) -> Evidence:
    if payload.surely_has_all_files or _had_operator(status, payload):
        return "files"
    if any(manifest.is_a("Deployment") for manifest in payload.component.past):
        return "index"
    return "guess"


def _operator_tombstones(status: Manifest, variants: list[Manifest], payload: Payload) -> list[Manifest]:
    """The component's tombstones for the operator; or if none ships, for any Deployment that may have been it."""
    own = [t for t in payload.tombstones if t.is_a("Deployment") and t.file.component == status.file.component]
    if variants:
        identities = {variant.identity for variant in variants}
        return [tombstone for tombstone in own if tombstone.identity in identities]
    return [tombstone for tombstone in own if any(signs(tombstone, status))]


def _idle(operator: Manifest) -> Iterator[Finding]:
    """A Deployment that makes no pod. One that is paused from the start never makes its first ReplicaSet."""
    replicas, paused = operator["spec"]["replicas"], operator["spec"]["paused"]
    if replicas.value == 0:
        yield Finding(
            replicas,
            f"{operator} is scaled to zero",
            code="no-pods",
            workload=operator,
            effect=NO_STATUS,
            remedy="write replicas: 1",
        )
    elif paused.value is True:
        yield Finding(
            paused,
            f"{operator} is paused",
            code="no-pods",
            workload=operator,
            effect=NO_STATUS,
            remedy="remove spec.paused",
            cause="paused",
        )


def _had_operator(status: Manifest, payload: Payload) -> bool:
    """Whether the previous release shipped the operator with the ClusterOperator, so that it has been removed."""
    if not payload.cvo.previous:
        return False
    before = payload.cvo.previous.payload
    return any(operators_of(before, old) for old in before.live_variants(status.identity))

"""The rule `delete-order`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Identity, Manifest, Payload, Related, rule
from payload_lint.model.manifest.manifest import BINDINGS, CRD
from payload_lint.model.needs.needs import accounts_of, role_of
from payload_lint.model.workloads.chain import breaks
from payload_lint.model.workloads.operators import statuses
from payload_lint.util.grouping import grouped
from payload_lint_rules.deletion.stranded_needs import stranded_by
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "still-needed": Code("A live manifest still refers to the object."),
    "grant-before-pod": Code("Outgoing pods lose their rights before they are replaced."),
    "old-operator": Code("A renamed operator is deleted only after its ClusterOperator."),
    "after-replacement": Code("A Deployment is deleted only after a replacement that needs its port or lease."),
    "finalizer": Code("An operator goes in the same update as an object with a finalizer."),
}


@rule("delete-order", "warning", codes=CODES)
def delete_order(payload: Payload) -> Iterator[Finding]:
    """A tombstone that comes too early for what relies on its object, or too late for what replaces it.

    The CVO sends each deletion and moves on. A pod that loses its rights before it is replaced cannot hand over its
    lease, and objects whose operator is gone keep their finalizers for ever. Delete operands in one release and the
    operator in the next. A renamed operator must go before its ClusterOperator, or the old one still runs while the CVO
    waits for the new. `--previous` shows what the outgoing pods use.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
    -      serviceAccountName: lamp-old
           containers: [{name: operator, image: example.com/lamp}]
     # manifests/09_removed.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata:
       name: lamp-old
       namespace: default
       annotations: {release.openshift.io/delete: "true"}
    ```
    """
    for tombstone in payload.tombstones:  # dangling-reference reports what an operator still needs
        if not tombstone.is_a("Namespace", CRD) and (
            finding := stranded_by(tombstone, [tombstone.identity], payload, except_for=statuses(payload))
        ):
            yield finding._replace(
                code="still-needed",
                effect="what refers to it will stop working",
                remedy="drop the reference, or the tombstone",
            )
    yield from findings_for(breaks(payload, "old-operator"), payload)
    yield from _grants_before_pods(payload)
    yield from _operators_with_operands(payload)


def _grants_before_pods(payload: Payload) -> Iterator[Finding]:
    """Tombstones for what an outgoing pod runs with, ahead of the manifest that replaces or deletes the pod."""
    for workload in (m for m in payload.checked if m.is_a("Deployment", "DaemonSet", "StatefulSet")):
        tombstones = [t for grant in _outgoing_grants(workload, payload) for t in payload.providers.tombstones(grant)]
        too_early = (t for t in tombstones if not t.indexed and not payload.graphs["update"].precedes(workload, t))
        for tombstone in too_early:
            if witness := payload.find_cluster(tombstone, workload):
                yield Finding(
                    tombstone.title,
                    f"{tombstone} is deleted while the outgoing pods of {workload} still run with it",
                    code="grant-before-pod",
                    related=[Related(workload.title, "is reached only afterwards")],
                    witness=witness,
                    effect="the pods will lose their rights, which they need to hand over and clean up",
                    remedy="move the tombstone to a file that sorts later, or to the next release",
                    group=workload.identity.qualified,
                )


def _outgoing_grants(workload: Manifest, payload: Payload) -> list[Identity]:
    """The accounts that a workload's old pods use and its new ones do not, with their bindings and roles."""
    before = payload.previous.payload if payload.previous else payload
    outgoing = before.live_variants(workload.identity) if payload.previous else [workload]
    accounts = {old.service_account for old in outgoing if old.pod and payload.find_cluster(old, workload)}
    if not workload.tombstone:
        accounts.discard(workload.service_account)
    grants = sorted(accounts)
    for account in sorted(accounts):
        deleted = (t for t in payload.tombstones if t.is_a(*BINDINGS) and account in dict(accounts_of(t)).values())
        for binding in (*before.bindings.get(account, []), *deleted):
            grants += filter(None, (binding.identity, role_of(binding)))
    return list(dict.fromkeys(grants))


def _operators_with_operands(payload: Payload) -> Iterator[Finding]:
    operators = grouped((t for t in payload.tombstones if t.is_a("Deployment")), lambda t: t.file.component)
    for operand in (tombstone for tombstone in payload.tombstones if not tombstone.is_a("Namespace", CRD)):
        deployed = payload.previous.payload.live_variants(operand.identity) if payload.previous else []
        if not any(manifest.metadata["finalizers"] for manifest in (operand, *deployed)):
            continue
        for operator in operators.get(operand.file.component, []):
            if witness := payload.find_cluster(operator, operand):
                yield Finding(
                    operator.title,
                    f"{operator} is deleted in the same update as {operand}, which has a finalizer",
                    code="finalizer",
                    related=[Related(operand.title, "may stay terminating")],
                    witness=witness,
                    effect="a deletion that never ends blocks the next minor update",
                    remedy="delete the operator a release later",
                )

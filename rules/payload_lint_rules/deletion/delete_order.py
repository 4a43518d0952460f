"""The rule `delete-order`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product

from payload_lint import BINDINGS, CRD, Code, Finding, Identity, Manifest, Payload, Related, grouped, rule
from payload_lint.model.manifest.manifest import from_files
from payload_lint.model.needs.needs import accounts_of, role_of
from payload_lint.model.workloads.chain import link
from payload_lint.model.workloads.operators import cluster_operators_by_deployment, signs
from payload_lint.model.workloads.pods import host_ports, settings_of
from payload_lint_rules.deletion.stranded_needs import stranded_by
from payload_lint_rules.operator.chain_findings import with_levels

_LEASE = r"--(?:leader-elect(?:ion)?-(?:resource-name|id)|lease-name|lock-name)=(\S+)"
CODES = {
    "still-needed": Code("A live manifest still refers to the object."),
    "grant-before-pod": Code("Outgoing pods lose their rights before they are replaced."),
    "old-operator": Code(
        "A renamed operator is deleted only after its ClusterOperator.",
        assumes="the old operator does not step down by itself",
    ),
    "after-replacement": Code(
        "A Deployment is deleted only after a replacement that needs its port or lease.",
        assumes="the old pod still runs when the new one starts, on the same node",
    ),
    "finalizer": Code("An operator goes in the same update as an object with a finalizer."),
}


@link("old-operator")
def old_operator_faults(payload: Payload) -> Iterator[Finding]:
    """A renamed operator's old Deployment must be deleted before the CVO waits for the new one."""
    for tombstone in payload.tombstones:
        if not tombstone.is_a("Deployment"):
            continue
        olds = [tombstone]
        if payload.cvo.previous:
            olds = payload.cvo.previous.payload.live_variants(tombstone.identity)
        for old, new in product(olds[:1], payload.in_component.get(tombstone.file.component, [])):
            if new.is_a("Deployment") and new.identity != old.identity:
                yield from _deleted_too_late(tombstone, old, new, payload)


@rule("delete-order", "warning", codes=CODES, links=[old_operator_faults])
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
    operators = cluster_operators_by_deployment(payload)  # dangling-reference reports what these still need
    for tombstone in payload.tombstones:
        if tombstone.is_a("Namespace", CRD):
            continue
        finding = stranded_by(tombstone, [tombstone.identity], payload, except_for=operators)
        if finding:
            yield finding._replace(
                code="still-needed",
                effect="what refers to it will stop working",
                remedy="drop the reference, or the tombstone",
            )
    yield from with_levels(old_operator_faults(payload), payload)
    yield from _grants_before_pods(payload)
    yield from _operators_with_operands(payload)


def _deleted_too_late(tombstone: Manifest, old: Manifest, new: Manifest, payload: Payload) -> Iterator[Finding]:
    graph = payload.cvo.graphs["update"]
    late = partial(
        Finding,
        workload=new,
        at=tombstone.title,
        related=[Related(new.title, f"{new} replaces the deleted workload")],
        requires=[tombstone],
        evidence="guess",
        blocks="updates",
    )
    for status in from_files(cluster_operators_by_deployment(payload).get(new, [])):
        if _reported(old, new, status, payload) and graph.precedes(status, tombstone):
            yield late(
                code="old-operator",
                message=f"{tombstone} is deleted only after {status}, which {new} now reports",
                effect="the old operator will keep running, and may hold the lease or report the old version",
                remedy="move the tombstone to a file that sorts before the ClusterOperator",
            )
            return
    shared = _contested(old, new)
    if shared and not graph.precedes(tombstone, new):
        yield late(
            code="after-replacement",
            message=f"{tombstone} is deleted only after {new}, which needs its {shared}",
            effect="the new pod will not work while the old one runs",
            remedy="move the tombstone to a file that sorts before its replacement",
        )


def _grants_before_pods(payload: Payload) -> Iterator[Finding]:
    """Tombstones for what an outgoing pod runs with, ahead of the manifest that replaces or deletes the pod."""
    for workload in (m for m in payload.checked if m.is_a("Deployment", "DaemonSet", "StatefulSet")):
        tombstones = [t for grant in _outgoing_grants(workload, payload) for t in payload.providers.tombstones(grant)]
        for tombstone in from_files(tombstones):
            witness = payload.find_cluster(tombstone, workload)
            if witness and not payload.cvo.graphs["update"].precedes(workload, tombstone):
                yield Finding(
                    tombstone.title,
                    f"{tombstone} is deleted while the outgoing pods of {workload} still run with it",
                    code="grant-before-pod",
                    related=[Related(workload.title, f"the CVO reaches {workload} only after the deletion")],
                    witness=witness,
                    effect="the pods will lose their rights, which they need to hand over and clean up",
                    remedy="move the tombstone to a file that sorts later, or to the next release",
                    group=workload.identity.address,
                )


def _outgoing_grants(workload: Manifest, payload: Payload) -> list[Identity]:
    """The accounts that a workload's old pods use and its new ones do not, with their bindings and roles."""
    before, outgoing = payload, [workload]
    if payload.cvo.previous:
        before = payload.cvo.previous.payload
        outgoing = before.live_variants(workload.identity)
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
        forms = [operand]
        if payload.cvo.previous:
            forms += payload.cvo.previous.payload.live_variants(operand.identity)
        if not any(manifest.metadata["finalizers"] for manifest in forms):
            continue
        for operator in operators.get(operand.file.component, []):
            witness = payload.find_cluster(operator, operand)
            if witness:
                yield Finding(
                    operator.title,
                    f"{operator} is deleted in the same update as {operand}, which has a finalizer",
                    code="finalizer",
                    related=[Related(operand.title, f"{operand} may stay terminating")],
                    witness=witness,
                    effect="a deletion that never ends blocks the next minor update",
                    remedy="delete the operator a release later",
                )


def _reported(old: Manifest, new: Manifest, status: Manifest, payload: Payload) -> bool:
    """Whether a deleted Deployment used to report a ClusterOperator. Without the previous release, its name tells."""
    if payload.cvo.previous:
        reported = cluster_operators_by_deployment(payload.cvo.previous.payload).get(old, [])
        return any(variant.identity == status.identity for variant in reported)
    old_signs = signs(old, status)
    is_related = old_signs.named_for_it or old.namespace == new.namespace
    return _is_renamed(old, new) or (old_signs.called_operator and is_related)


def _is_renamed(old: Manifest, new: Manifest) -> bool:
    return old.name.removesuffix("-operator") == new.name.removesuffix("-operator")


def _contested(old: Manifest, new: Manifest) -> str | None:
    """What the old pod holds and the new one needs. A tombstone seldom has a pod, so its ports may be the new one's."""
    ports = {port for _, port in host_ports(new.pod)}
    if ports & {port for _, port in host_ports(old.pod)} or (new.pod["hostNetwork"] and _is_renamed(old, new)):
        return "host ports"
    if old.namespace == new.namespace and _leases(old) & _leases(new):
        return "lease"
    return None


def _leases(workload: Manifest) -> set[str]:
    return {
        name
        for container in workload.containers
        for at in settings_of(container)
        for name in re.findall(_LEASE, at.text)
    }

"""The rule `dependency-order`."""

from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Manifest, Payload, Related, grouped, rule
from payload_lint.model.manifest.manifest import from_files, run_level
from payload_lint.model.order.deadlocks import Deadlock
from payload_lint.model.schema.custom_resources import faults_on_create
from payload_lint.model.schema.kinds import served_versions
from payload_lint.model.update.successions import (
    Succession,
    assumption_of_update,
    deployed_variants,
    evidence_of_update,
    successions,
    updating_cluster,
)
from payload_lint.model.waits import deadlocks
from payload_lint.release.facts import Release
from payload_lint_rules.order.certain_deadlocks import (
    STUCK,
    blocked_by,
    can_update,
    certain_deadlocks,
    evidence_of,
    with_barrier,
)

CODES = {
    "install": Code("It is later in the same node, or two components wait for each other.", blocks="both"),
    "update": Code("It is new, and at a later run level.", blocks="updates"),
    "outdated-crd": Code("It needs a version or a value that its CRD gains only afterwards.", blocks="updates"),
    "capability": Code("It is at a later level, and matters only when a capability is turned on.", "warning"),
    "late-namespace": Code(
        "A Namespace is at a later level than something in it, which costs retries.",
        "note",
        default=False,
        effect="the CVO may have to retry until the namespace exists",
    ),
}


@rule("dependency-order", "error", codes=CODES)
def dependency_order(payload: Payload) -> Iterator[Finding]:
    """An object that the CVO cannot get past, because its Namespace or CRD comes only afterwards.

    The files of one run level and component are applied in name order, and stop at the first failure. So it is a
    deadlock if the Namespace or CRD comes later among those files, or if two components each wait for the other. On
    update, it is also a deadlock if the Namespace or CRD is new in this release and at a later level. A resource that
    comes before its CRD meets the old one on update, and must fit that too. A write that a webhook must see needs the
    webhook's Service and pods in the same way, and one that a policy checks needs the policy's parameter. If the later
    Namespace or CRD depends on a capability, that is a warning, because turning the capability on applies the files in
    the order of an update. A race within one level costs only a retry, and is not reported.

    ```diff
    -# manifests/10_namespace.yaml
    +# manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata: {name: openshift-lamp}
     # manifests/02_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: openshift-lamp}
    ```
    """
    certain = certain_deadlocks(payload)
    on_enabling = list(
        deadlocks(payload, "update", already_there=lambda step: not step.provider.condition.capabilities)
    )
    hard = (d for d in (*certain, *filter(can_update, on_enabling)) if all(step.need.hard for step in d.steps))
    for deadlock, *_ in grouped(hard, lambda d: (d.steps[0].waiter, d.steps[0].need.target)).values():
        first, proven = deadlock.steps[0], deadlock in certain
        why = "it needs"
        if first.need.manifest is not first.waiter:
            why = f"{first.need.manifest} needs in order to admit it"
        finding = Finding(
            first.need.at,
            f"{first.waiter.in_words} will be applied before {first.provider}, which {why}",
            code=deadlock.mode if proven else "capability",
            evidence=evidence_of(deadlock),
            blocks=blocked_by(deadlock, payload),
            related=list(_involved(deadlock, payload)),
            witness=deadlock.witness,
            effect=STUCK[deadlock.mode] if proven else "turning the capability on later will never finish",
            remedy=f"rename the files so that {first.provider} comes first",
        )
        yield with_barrier(finding, deadlock, payload)
    yield from _late_namespaces(payload, {deadlock.steps[0].provider for deadlock in (*certain, *on_enabling)})
    for resource in payload.live if payload.cvo.starts else ():
        yield from _meets_old_crd(resource, payload)


def _meets_old_crd(resource: Manifest, payload: Payload) -> Iterator[Finding]:
    kind = payload.kinds.of(resource)
    if not kind or not kind.crds:
        return
    later = [crd for crd in from_files(kind.crds) if payload.cvo.graphs["update"].precedes(resource, crd)]
    earlier = [crd.condition for crd in kind.crds if crd not in later]
    for old, crd, _, start in successions(payload, later):
        if resource.create_only and deployed_variants(start, resource, payload):
            continue
        witness = updating_cluster(payload, start, old, [resource.condition, crd.condition], earlier)
        anyway = {at.path for at, _ in _misfits(resource, crd, payload.release)}
        misfits = [(at, fault) for at, fault in _misfits(resource, old, payload.release) if at.path not in anyway]
        if witness and misfits:
            at, fault = misfits[0]
            succession = Succession(old, resource, witness, start)
            yield Finding(
                at,
                f"{resource} will be applied before {crd} is updated, and for the old one {at} {fault}",
                code="outdated-crd",
                evidence=evidence_of_update(succession, payload.release),
                assumes=assumption_of_update(succession, payload.release),
                related=[
                    Related(crd.title, f"{crd} is updated too late"),
                    Related(old.title, "the CRD as the previous release has it"),
                ],
                witness=witness,
                start=start.name,
                effect=STUCK["update"],
                remedy=f"rename the files so that {crd} comes first",
            )


def _misfits(resource: Manifest, crd: Manifest, release: Release) -> Iterator[tuple[Field, str]]:
    """Why the server would refuse a resource. A field that the CRD lacks is only pruned, until the next pass."""
    if resource.version not in served_versions(crd):
        yield resource["apiVersion"], "is a version that is not served"
        return
    for kind, path, fault in faults_on_create(resource.body, crd, resource.version, release):
        if kind != "unknown":
            yield resource.at(*path), fault


def _late_namespaces(payload: Payload, reported: set[Manifest]) -> Iterator[Finding]:
    """Clusters that update already have the Namespace, and an install gets there by retrying."""
    for namespace in (m for m in payload.of_kind("Namespace") if m not in reported):
        level = run_level(namespace.file.name)
        if not level or any(m.order < namespace.order for m in payload.live_variants(namespace.identity)):
            continue
        for member in payload.in_namespace.get(namespace.name, []):
            own_level = run_level(member.file.name)
            if own_level and own_level[0] < level[0] and payload.find_cluster(member, namespace):
                yield Finding(
                    namespace.title,
                    f"{namespace} is at a later run level than {member}, which is in it",
                    code="late-namespace",
                    related=[Related(member.title, f"{member} is applied first")],
                    remedy="move the Namespace to that level or an earlier one",
                )
                break


def _involved(deadlock: Deadlock, payload: Payload) -> Iterator[Related]:
    (first, *rest), graph = deadlock.steps, payload.cvo.graphs[deadlock.mode]
    yield Related(first.provider.title, f"{first.provider} is applied too late")
    if first.need.manifest is not first.waiter:
        yield Related(first.waiter.title, f"the CVO stops at {first.waiter.in_words}")
    for step in rest:
        yield Related(step.need.at, f"{step.waiter} holds it up, waiting for {step.provider}")
    for need in payload.needed_by.get(first.need.target, []):
        beside = (
            need.hard
            and need.manifest is not first.waiter
            and graph.node_of(need.manifest) == graph.node_of(first.waiter)
        )
        if beside and graph.precedes(need.manifest, first.provider):
            yield Related(need.at, f"{need.manifest} comes too early as well")

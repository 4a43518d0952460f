"""The rule `dependency-order`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.manifest.manifest import run_level
from payload_lint.model.order.deadlocks import Deadlock
from payload_lint.model.workloads.waits import deadlocks
from payload_lint.util.grouping import grouped
from payload_lint_rules.order.certain_deadlocks import (
    NEVER_ENDS,
    blocked_by,
    can_update,
    certain_deadlocks,
    evidence_of,
)

CODES = {
    "install": Code("It is later in the same node, or two components wait for each other.", blocks="both"),
    "update": Code("It is new, and at a later run level.", blocks="updates"),
    "capability": Code("It is at a later level, and matters only when a capability is turned on.", "warning"),
    "late-namespace": Code(
        "A Namespace is at a later level than something in it, which costs retries.", "note", default=False
    ),
}


@rule("dependency-order", "error", codes=CODES)
def dependency_order(payload: Payload) -> Iterator[Finding]:
    """An object that the CVO cannot get past, because its Namespace or CRD comes only afterwards.

    The files of one run level and component are applied in name order, and stop at the first failure. So it is a
    deadlock if the Namespace or CRD is later among them; if two components each wait for the other; or, on update, if
    it is new in this release and at a later level. A later level is a warning if it depends on a capability, as
    turning that on runs in update order. A race within one level costs only a retry, and is not reported.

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
        yield Finding(
            first.need.at,
            f"{first.waiter} will be applied before {first.provider}, which it needs",
            code=deadlock.mode if proven else "capability",
            evidence=evidence_of(deadlock),
            blocks=blocked_by(deadlock, payload),
            related=list(_involved(deadlock, payload)),
            witness=deadlock.witness,
            effect=NEVER_ENDS[deadlock.mode] if proven else "turning the capability on later will never finish",
            remedy=f"rename the files so that {first.provider} comes first",
        )
    yield from _late_namespaces(payload, {deadlock.steps[0].provider for deadlock in (*certain, *on_enabling)})


def _late_namespaces(payload: Payload, reported: set[Manifest]) -> Iterator[Finding]:
    """Clusters that update already have the Namespace, and an install gets there by retrying."""
    for namespace in (m for m in payload.of_kind("Namespace") if m not in reported):
        level = run_level(namespace.file.name)
        levels = ((m, run_level(m.file.name)) for m in payload.in_namespace.get(namespace.name, []))
        early = (m for m, own in levels if level and own and own[0] < level[0] and payload.find_cluster(m, namespace))
        made = [m for m in payload.live_variants(namespace.identity) if m.order < namespace.order]
        if not made and (first := next(early, None)):
            yield Finding(
                namespace.title,
                f"{namespace} is at a later run level than {first}, which is in it",
                code="late-namespace",
                related=[Related(first.title, "it is applied first")],
                remedy="move the Namespace to that level or an earlier one",
            )


def _involved(deadlock: Deadlock, payload: Payload) -> Iterator[Related]:
    (first, *rest), graph = deadlock.steps, payload.graphs[deadlock.mode]
    yield Related(first.provider.title, f"{first.provider} is not reached until then")
    for step in rest:
        yield Related(step.need.at, f"{step.waiter} holds it up, waiting for {step.provider}")
    for need in payload.needed_by[first.need.target]:
        beside = need.manifest is not first.waiter and graph.node_of(need.manifest) == graph.node_of(first.waiter)
        if beside and graph.precedes(need.manifest, first.provider):
            yield Related(need.at, f"{need.manifest} comes too early as well")

"""The rule `dependency-order`."""

from collections.abc import Iterator

from payload_lint import Finding, Payload, Related, rule
from payload_lint.model.order.deadlocks import Deadlock
from payload_lint.model.workloads.waits import deadlocks
from payload_lint.util.grouping import grouped

NEVER_ENDS = {"install": "the install never finishes", "update": "an update from the previous release never finishes"}


@rule("dependency-order", "error")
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
    on_enabling = deadlocks(payload, "update", already_there=lambda step: not step.provider.condition.capabilities)
    hard = (d for d in (*certain, *filter(_can_update, on_enabling)) if all(step.need.hard for step in d.steps))
    for deadlock, *_ in grouped(hard, lambda d: (d.steps[0].waiter, d.steps[0].need.target)).values():
        first, proven = deadlock.steps[0], deadlock in certain
        yield Finding(
            first.need.at,
            f"{first.waiter} is applied before {first.provider}, which it needs",
            severity=None if proven and not first.waiter.excluded_by_mistake else "warning",
            related=list(_involved(deadlock, payload)),
            witness=deadlock.witness,
            effect=NEVER_ENDS[deadlock.mode] if proven else "turning the capability on later never finishes",
            remedy=f"rename the files so that {first.provider} comes first",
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


def certain_deadlocks(payload: Payload) -> list[Deadlock]:
    return deadlocks(payload, "install") + list(filter(_can_update, deadlocks(payload, "update")))


def _can_update(deadlock: Deadlock) -> bool:
    """Clusters with a preview feature set take no minor updates."""
    return not any(m.condition.is_feature_gated for step in deadlock.steps for m in (step.waiter, step.provider))

"""The rule `disruption-budget`."""

from collections.abc import Iterator
from itertools import pairwise

from payload_lint import Code, Finding, Manifest, Payload, Related, evidence_from, rule
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.manifest import any_from_index
from payload_lint.model.workloads.alternatives import are_rivals
from payload_lint.model.workloads.budgets import (
    budgets_by_workload,
    kept_in_full,
    never_allows_eviction,
    replicas_of,
    surely_covers,
)

NO_DRAIN = "the drain of a node will wait for ever, and the update with it"
CODES = {
    "blocks-drain": Code("It lets none of its pods be evicted.", effect=NO_DRAIN, remedy="write maxUnavailable: 1"),
    "two-budgets": Code("Two cover the same pods.", effect=NO_DRAIN, remedy="keep only one of them"),
    "unhealthy-pods": Code(
        "It protects pods that are not even ready.",
        "note",
        default=False,
        effect="a broken pod can hold up the drain of its node",
        remedy="set unhealthyPodEvictionPolicy: AlwaysAllow",
    ),
    "absent": Code(
        "A Deployment with several replicas has none.",
        "note",
        default=False,
        effect="a drain may evict all of its pods at once",
        remedy="ship one, with maxUnavailable: 1",
    ),
}


@rule("disruption-budget", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def disruption_budget(payload: Payload) -> Iterator[Finding]:
    """A PodDisruptionBudget that holds up the draining of nodes, or several replicas without one.

    An update drains every node. A budget must leave room for one eviction, and the API server evicts no pod that two
    budgets cover. The sub-codes `absent` and `unhealthy-pods` are conventions.

    ```diff
     # manifests/03_budget.yaml
     apiVersion: policy/v1
     kind: PodDisruptionBudget
     metadata: {name: lamp, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       maxUnavailable: 1
    +  unhealthyPodEvictionPolicy: AlwaysAllow
    ```
    """
    fields = payload.kinds.table.schema("policy.v1.PodDisruptionBudgetSpec")["properties"]
    for budget in payload.of_kind("PodDisruptionBudget"):
        yield from _blocks_drain(budget, payload)
        at = budget["spec"]["unhealthyPodEvictionPolicy"]
        if "unhealthyPodEvictionPolicy" in fields and at.equals("AlwaysAllow") is NO:
            yield Finding(at, f"{budget} protects unhealthy pods", code="unhealthy-pods")
    for workload in payload.of_kind("Deployment", "StatefulSet"):
        budgets = budgets_by_workload(payload).get(workload, [])
        yield from _two_budgets(workload, [budget for budget in budgets if surely_covers(budget, workload)], payload)
        if workload.kind == "Deployment" and (replicas_of(workload) or 0) > 1 and not budgets:
            if _may_have_unread_budget(workload, payload):
                continue
            message = f"{workload} has several replicas and no PodDisruptionBudget"
            yield Finding(workload["spec"]["replicas"], message, code="absent")


def _may_have_unread_budget(workload: Manifest, payload: Payload) -> bool:
    has_unknown_object = any(rejected.is_unknown for rejected in payload.cvo.rejected)
    of_others = any_from_index(payload.among(workload.namespace, "PodDisruptionBudget"))
    return has_unknown_object or of_others or kind_may_be_unread(payload, "PodDisruptionBudget")


def _blocks_drain(budget: Manifest, payload: Payload) -> Iterator[Finding]:
    message = f"{budget} lets no pod be evicted"
    fault = Finding(budget["spec"]["minAvailable"], message, code="blocks-drain", fingerprint="spec")
    at, kept = never_allows_eviction(budget), kept_in_full(budget, payload)
    if at is not None:
        yield fault._replace(at=at, evidence=evidence_from(budget))
    elif kept:
        related = [Related(kept["spec"]["replicas"], f"{kept} has no pod to spare")]
        yield fault._replace(evidence=evidence_from(budget, kept), related=related)


def _two_budgets(workload: Manifest, budgets: list[Manifest], payload: Payload) -> Iterator[Finding]:
    for first, second in pairwise(budgets):
        witness = payload.find_cluster(workload, first, second)
        if witness and are_rivals(first, second):
            yield Finding(
                second["spec"]["selector"],
                f"{second} covers the pods of {workload}, and so does {first}",
                code="two-budgets",
                evidence=evidence_from(workload, first, second),
                related=[Related(first["spec"]["selector"], f"{first} selects the same pods")],
                witness=witness,
            )

"""The rule `disruption-budget`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, rule
from payload_lint.model.manifest.answers import YES
from payload_lint.model.workloads.selectors import selects
from payload_lint_rules.convention.pods import replicas_of

CODES = {
    "blocks-drain": Code(
        "It lets none of a Deployment's pods be evicted.", effect="the drain of a node will wait for ever"
    ),
    "unhealthy-pods": Code(
        "It protects pods that are not even ready.", effect="a broken pod can hold up the drain of its node"
    ),
    "absent": Code("A Deployment with several replicas has none.", effect="a drain may evict all of its pods at once"),
}


@rule("disruption-budget", "note", default=False, codes=CODES)
def disruption_budget(payload: Payload) -> Iterator[Finding]:
    """A PodDisruptionBudget that holds up the draining of nodes, or several replicas without one.

    An update drains every node. A budget must leave room for one eviction, and should say `unhealthyPodEvictionPolicy:
    AlwaysAllow` so that a broken pod cannot block it.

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
    has_policy = (
        "unhealthyPodEvictionPolicy" in payload.kinds.table.schema("policy.v1.PodDisruptionBudgetSpec")["properties"]
    )
    for budget in payload.of_kind("PodDisruptionBudget"):
        spec = budget["spec"]
        counts = [replicas_of(m) for m in payload.among(budget.namespace, "Deployment") if _covers(budget, m)]
        least = spec["minAvailable"].value
        if (
            spec["maxUnavailable"].value in (0, "0%")
            or least == "100%"
            or (counts and type(least) is int and least >= max(counts))
        ):
            yield Finding(
                spec, f"{budget} lets no pod be evicted", code="blocks-drain", remedy="write maxUnavailable: 1"
            )
        if has_policy and (at := spec["unhealthyPodEvictionPolicy"]).text != "AlwaysAllow":
            yield Finding(
                at, f"{budget} protects unhealthy pods", code="unhealthy-pods", remedy="set it to AlwaysAllow"
            )
    for deployment in (m for m in payload.of_kind("Deployment") if replicas_of(m) > 1):
        if not any(
            _covers(budget, deployment) for budget in payload.among(deployment.namespace, "PodDisruptionBudget")
        ):
            message = f"{deployment} has several replicas and no PodDisruptionBudget"
            yield Finding(
                deployment["spec"]["replicas"], message, code="absent", remedy="ship one, with maxUnavailable: 1"
            )


def _covers(budget: Manifest, deployment: Manifest) -> bool:
    return selects(budget["spec"]["selector"], deployment.pod_labels.mapping) is YES

"""The rule `unschedulable-pod`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.workloads.chain import breaks
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "taint": Code("It selects control-plane nodes, and does not tolerate their taint.", "error", blocks="both"),
    "hosted": Code("It selects control-plane nodes on hosted clusters.", "error", blocks="both"),
    "node-label": Code("It selects a label, or a value, that no node has.", "error", blocks="both"),
    "young-label": Code("It selects a label that the nodes of long-lived clusters lack."),
    "namespace-selector": Code("The node selector of its namespace conflicts with its own.", "error", blocks="both"),
    "default-selector": Code("An operator's namespace lets a cluster's default node selector apply."),
    "host-port-taken": Code("Another workload takes the same host port."),
    "host-port-rollout": Code("Its rollout needs a host port that the old pod holds."),
}


@rule("unschedulable-pod", "warning", codes=CODES)
def unschedulable_pod(payload: Payload) -> Iterator[Finding]:
    """A pod that no node will take, on some cluster.

    Its node selector, its required affinity or the selector of its namespace asks for nodes that the cluster lacks, or
    whose taint it does not tolerate. Or it needs a host port that is taken, by another workload or by its own old pod.
    It is an error where the files prove this of the operator of a ClusterOperator.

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
           nodeSelector: {node-role.kubernetes.io/master: ""}
    +      tolerations: [{key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}]
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    yield from findings_for(breaks(payload, "scheduling"), payload)

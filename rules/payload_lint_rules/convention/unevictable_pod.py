"""The rule `unevictable-pod`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Payload, listed, rule
from payload_lint.model.manifest.answers import YES
from payload_lint.model.workloads.pods import tolerates

CORDON = "node.kubernetes.io/unschedulable"
CODES = {
    "no-time-limit": Code("It tolerates a dead node with no time limit.", in_openshift_ci=True),
    "cordon": Code("It tolerates a cordoned node, so draining never ends."),
}


@rule("unevictable-pod", "note", default=False, codes=CODES, origins=("payload", "operand"))
def unevictable_pod(payload: Payload) -> Iterator[Finding]:
    """A pod that stays on a dead node for ever.

    A toleration of every taint, or one of `not-ready` or `unreachable` with no `tolerationSeconds`, keeps the pod from
    being moved when its node halts. DaemonSets are meant to stay.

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
    -      tolerations: [{operator: Exists}]
    +      tolerations: [{key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}]
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    exempt = payload.release.names("eviction_convention_exempt")
    for workload in (m for m in payload.of_kind(*WORKLOADS) if m.kind != "DaemonSet" and m.namespace not in exempt):
        for toleration in workload.pod["tolerations"]:
            taints = [
                taint
                for taint in payload.release.names("dead_node_taints")
                if tolerates(toleration, taint, "NoExecute") is YES
            ]
            if taints and toleration["tolerationSeconds"].value is None:
                yield Finding(
                    toleration,
                    f"{workload} tolerates {listed(taints)} with no time limit",
                    code="no-time-limit",
                    effect="its pods will not be moved off a node that halts",
                    remedy="name the taints that it needs, and give these a tolerationSeconds",
                    fingerprint=toleration["key"].text or "*",
                )
            elif tolerates(toleration, CORDON) is YES:
                message = f"{workload} tolerates {CORDON}"
                effect = "an evicted pod will come straight back to the node that is being drained"
                yield Finding(toleration, message, code="cordon", effect=effect, remedy="remove the toleration")

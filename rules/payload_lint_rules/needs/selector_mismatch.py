"""The rule `selector-mismatch`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, Related, rule
from payload_lint.model.workloads.chain import breaks
from payload_lint.model.workloads.selectors import selects
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "own-pods": Code("A workload's selector misses its own pod template.", "error", blocks="both"),
    "no-match": Code("A Service or ServiceMonitor selects nothing that ships."),
    "variant": Code("It misses one variant of what it selects."),
    "left-out": Code("Some standalone clusters get it, and nothing that it selects."),
    "port": Code("It, or a webhook, names a port that what it selects lacks."),
    "port-number": Code("A Service leads to a port that the pod mentions nowhere."),
}


@rule("selector-mismatch", "warning", codes=CODES)
def selector_mismatch(payload: Payload) -> Iterator[Finding]:
    """A Service or ServiceMonitor that selects nothing, or names a port that does not exist.

    Nothing fails: there are just no endpoints, or no metrics. Each variant is judged on the clusters that get it.
    Operators create pods and Services at run time, so a selector that matches nothing is reported only in an
    operator's own namespace, where a shipped object nearly matches, or where a serving certificate shows which was
    meant. It is an error if a workload's selector misses its own pod template, which the API server refuses.

    ```diff
     # manifests/01_service.yaml
     apiVersion: v1
     kind: Service
     metadata: {name: lamp-metrics, namespace: default}
     spec:
    -  selector: {app: lamp-operators}
    +  selector: {app: lamp-operator}
       ports: [{name: https, port: 8443}]
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp-operator}}
       template:
         metadata: {labels: {app: lamp-operator}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    for workload in payload.of_kind("Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"):
        if not selects(selector := workload["spec"]["selector"], workload.pod_labels.mapping):
            related = [Related(workload.pod_labels, "the pods' labels")]
            message = f"the selector of {workload} does not match its own pods"
            yield Finding(selector, message, code="own-pods", related=related, effect="the API server will refuse it")
    yield from findings_for(breaks(payload, "endpoints"), payload)

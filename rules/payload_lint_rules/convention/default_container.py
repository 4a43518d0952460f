"""The rule `default-container`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Payload, rule
from payload_lint_rules.convention.pods import is_proxy, pod_annotation

ANNOTATION = "kubectl.kubernetes.io/default-container"
CODES = {
    "sidecar-first": Code(
        "The first container is a proxy, and no other is named as the default.",
        effect="oc logs and oc exec will go to the proxy",
    ),
}


@rule("default-container", "note", default=False, codes=CODES, origins=("payload", "operand"))
def default_container(payload: Payload) -> Iterator[Finding]:
    """A pod whose logs, by default, are those of its proxy.

    `oc logs` and `oc exec` take the first container, unless `kubectl.kubernetes.io/default-container` names another.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
    -  - {name: kube-rbac-proxy, image: example.com/proxy}
       - {name: operator, image: example.com/lamp}
    +  - {name: kube-rbac-proxy, image: example.com/proxy}
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        containers, at = list(workload.pod["containers"]), pod_annotation(workload, ANNOTATION)
        main = next((container for container in containers if not is_proxy(container, payload.release)), None)
        if main and main is not containers[0] and not at:
            message = f'the default container of {workload} is the proxy "{containers[0]["name"].text}"'
            yield Finding(at, message, remedy=f"annotate the pod {ANNOTATION}: {main['name'].text}")

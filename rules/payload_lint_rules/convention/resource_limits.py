"""The rule `resource-limits`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint_rules.convention.pods import budgeted

CODES = {
    "cpu": Code(
        "It limits CPU.",
        in_openshift_ci=True,
        effect="it will be throttled on a large cluster",
        remedy="remove the limit",
    ),
    "memory": Code(
        "It limits memory.",
        in_openshift_ci=True,
        effect="it will be killed when the cluster outgrows the limit",
        remedy="remove the limit",
    ),
}


@rule("resource-limits", "note", default=False, codes=CODES, origins=("payload", "operand"))
def resource_limits(payload: Payload) -> Iterator[Finding]:
    """A container with a CPU or memory limit.

    Platform components grow with the cluster, and a limit turns that into throttling or a crash loop.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: operator
         image: example.com/lamp
    -    resources: {limits: {memory: 50Mi}}
    +    resources: {requests: {memory: 50Mi}}
    ```
    """
    for workload in budgeted(payload):
        for container in workload.containers:
            for resource, limit in container["resources"]["limits"].items():
                if resource in ("cpu", "memory"):
                    yield Finding(
                        limit,
                        f'the container "{container["name"].text}" of {workload} limits its {resource}',
                        code=resource,
                    )

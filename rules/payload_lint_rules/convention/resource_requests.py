"""The rule `resource-requests`."""

from collections.abc import Iterator
from fractions import Fraction

from payload_lint import Code, Finding, Payload, keys, rule
from payload_lint.util.quantities import amount_of
from payload_lint_rules.convention.pods import budgeted, pod_annotation

LEAST_CPU = Fraction(5, 1000)
CODES = {
    "cpu": Code(
        "It requests no CPU.",
        in_openshift_ci=True,
        effect="it will be the first to starve on a busy node",
        remedy="request the CPU that it usually uses",
    ),
    "memory": Code(
        "It requests no memory.",
        in_openshift_ci=True,
        effect="it will be among the first to be evicted",
        remedy="request the memory that it usually uses",
    ),
    "tiny-cpu": Code(
        "It requests less than 5m of CPU.",
        effect="it will get almost no CPU on a busy node",
        remedy="request at least 5m",
    ),
}


@rule("resource-requests", "note", default=False, codes=CODES, origins=("payload", "operand"))
def resource_requests(payload: Payload) -> Iterator[Finding]:
    """A container that requests no memory or no CPU.

    The scheduler then counts it as free, and it is the first to starve. CPU is waived for a pod that is annotated for
    workload partitioning.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: operator
         image: example.com/lamp
    +    resources: {requests: {cpu: 10m, memory: 50Mi}}
    ```
    """
    for workload in budgeted(payload):
        wanted = ["memory"] if pod_annotation(workload, keys.WORKLOAD_PARTITION) else ["cpu", "memory"]
        for container in workload.pod["containers"]:
            requests, name = container["resources"]["requests"], container["name"].text
            known = (resource for resource in wanted if not requests[resource].is_unknown)
            for resource in (resource for resource in known if not amount_of(requests[resource].value)):
                yield Finding(
                    requests[resource], f'the container "{name}" of {workload} requests no {resource}', code=resource
                )
            if 0 < (amount_of(requests["cpu"].value) or 0) < LEAST_CPU:
                yield Finding(
                    requests["cpu"], f'the container "{name}" of {workload} requests under 5m', code="tiny-cpu"
                )

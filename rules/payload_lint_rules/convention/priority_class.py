"""The rule `priority-class`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint import WORKLOADS, Code, Finding, Payload, listed, rule

CODES = {
    "absent": Code("It has none of the platform classes.", in_openshift_ci=True, effect="users' pods can preempt it"),
}


@rule("priority-class", "note", default=False, codes=CODES, origins=("payload", "operand"))
def priority_class(payload: Payload) -> Iterator[Finding]:
    """A platform pod without a platform priority class.

    Without `system-cluster-critical`, `system-node-critical` or `openshift-user-critical`, users' pods can preempt it.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
    +  priorityClassName: system-cluster-critical
       containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    accepted = payload.release.names("platform_priority_classes")
    for workload in payload.of_kind(*WORKLOADS):
        at = workload.pod["priorityClassName"]
        if not at.is_unknown and not any(fnmatchcase(at.text, pattern) for pattern in accepted):
            yield Finding(at, f"{workload} has no platform priority class", remedy=f"use {listed(accepted, 'or')}")

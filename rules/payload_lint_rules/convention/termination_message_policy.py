"""The rule `termination-message-policy`."""

from collections.abc import Iterator

from payload_lint import Finding, Fix, Payload, SetValue, rule
from payload_lint.model.manifest.manifest import WORKLOADS


@rule("termination-message-policy", "note", default=False)
def termination_message_policy(payload: Payload) -> Iterator[Finding]:
    """A container whose crash leaves no message in the pod's status.

    With `FallbackToLogsOnError`, the end of the log survives the container.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: operator
         image: example.com/lamp
    +    terminationMessagePolicy: FallbackToLogsOnError
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        for container in workload.containers:
            if (at := container["terminationMessagePolicy"]).text != "FallbackToLogsOnError":
                message = f'the container "{container["name"].text}" of {workload} does not fall back to its log'
                remedy = "set terminationMessagePolicy: FallbackToLogsOnError"
                yield Finding(at, message, remedy=remedy, fix=Fix([SetValue(at, "FallbackToLogsOnError")]))

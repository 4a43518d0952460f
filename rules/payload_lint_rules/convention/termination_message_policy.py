"""The rule `termination-message-policy`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Payload, SetValue, rule
from payload_lint.model.manifest.manifest import WORKLOADS

CODES = {
    "not-fallback": Code("The policy is not `FallbackToLogsOnError`."),
}


@rule("termination-message-policy", "note", default=False, codes=CODES)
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

    Fix safety: safe. It changes only what a crashed container reports.
    """
    for workload in payload.of_kind(*WORKLOADS):
        for container in workload.containers:
            if (at := container["terminationMessagePolicy"]).text != "FallbackToLogsOnError":
                message = f'the container "{container["name"].text}" of {workload} does not fall back to its log'
                remedy = "set terminationMessagePolicy: FallbackToLogsOnError"
                yield Finding(at, message, remedy=remedy, fix=Fix([SetValue(at, "FallbackToLogsOnError")]))

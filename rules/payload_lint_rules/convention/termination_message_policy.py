"""The rule `termination-message-policy`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Fix, Payload, SetValue, rule
from payload_lint.model.manifest.answers import NO

CODES = {
    "not-fallback": Code(
        "The policy is not `FallbackToLogsOnError`.",
        in_openshift_ci=True,
        effect="its status will not say why it crashed",
    ),
}


@rule("termination-message-policy", "note", default=False, codes=CODES, origins=("payload", "operand"))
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
            at = container["terminationMessagePolicy"]
            if at.equals("FallbackToLogsOnError") is NO:
                message = f'the container "{container["name"].text}" of {workload} does not fall back to its log'
                remedy = "set terminationMessagePolicy: FallbackToLogsOnError"
                yield Finding(at, message, remedy=remedy, fix=Fix([SetValue(at, "FallbackToLogsOnError")]))

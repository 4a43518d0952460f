"""The rule `read-only-root`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Payload, rule

CODES = {
    "writable": Code(
        "It does not set `readOnlyRootFilesystem`.", effect="an intruder could change the container's programs"
    ),
}


@rule("read-only-root", "note", default=False, codes=CODES, origins=("payload", "operand"))
def read_only_root(payload: Payload) -> Iterator[Finding]:
    """A container whose root file system is writable.

    OpenShift asks every platform container to say `readOnlyRootFilesystem: true`, or `false` where it must write.
    Scratch files go in an `emptyDir`.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: operator
         image: example.com/lamp
    +    securityContext: {readOnlyRootFilesystem: true}
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        for container in workload.containers:
            if (at := container["securityContext"]["readOnlyRootFilesystem"]).value is None:
                name = container["name"].text
                message = f'the container "{name}" of {workload} has a writable root file system'
                yield Finding(at, message, remedy="set readOnlyRootFilesystem: true", fingerprint=name)

"""The rule `image-pull-policy`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Payload, rule

CODES = {
    "not-if-not-present": Code(
        "The policy is `Always` or `Never`.",
        in_openshift_ci=True,
        effect="whether a restart succeeds will depend on the registry, or on what the node has",
    ),
}


@rule("image-pull-policy", "note", default=False, codes=CODES, origins=("payload", "operand"))
def image_pull_policy(payload: Payload) -> Iterator[Finding]:
    """A container that does not pull its image only when the node lacks it.

    A release's images are pinned by digest. `Always` only makes every restart depend on the registry.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: operator
         image: example.com/lamp
    -    imagePullPolicy: Always
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        for container in workload.containers:
            if (at := container["imagePullPolicy"]).text in ("Always", "Never"):
                name = container["name"].text
                message = f'the container "{name}" of {workload} has the pull policy {at.text}'
                yield Finding(at, message, remedy="write IfNotPresent", fingerprint=name)

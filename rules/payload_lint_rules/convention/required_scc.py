"""The rule `required-scc`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Payload, keys, rule
from payload_lint_rules.convention.pods import pod_annotation

CODES = {
    "absent": Code(
        "The pod lacks the annotation.",
        in_openshift_ci=True,
        effect="a constraint that an administrator adds may be chosen for them",
    ),
}


@rule("required-scc", "note", default=False, codes=CODES, origins=("payload", "operand"))
def required_scc(payload: Payload) -> Iterator[Finding]:
    """A pod that does not pin its security context constraint.

    Without `openshift.io/required-scc`, a constraint that an administrator adds can be chosen for it, and break it.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata:
       name: lamp
       namespace: default
    +  annotations: {openshift.io/required-scc: restricted-v2}
     spec:
       containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        if not (at := pod_annotation(workload, keys.REQUIRED_SCC)):
            yield Finding(
                at, f"the pods of {workload} lack {keys.REQUIRED_SCC}", remedy="name the least constraint that fits"
            )

"""The rule `workload-partitioning`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Fix, Payload, SetValue, keys, rule

PARTITION = '{"effect": "PreferredDuringScheduling"}'
CODES = {
    "pod": Code("The pod is not marked.", effect="they will run on the CPUs that are meant for users"),
    "namespace": Code(
        "Its namespace does not allow the mark.", effect="its pods will run on the CPUs that are meant for users"
    ),
}


@rule("workload-partitioning", "note", default=False, codes=CODES, origins=("payload", "operand"))
def workload_partitioning(payload: Payload) -> Iterator[Finding]:
    """A pod that is not marked as a management workload, or a namespace that does not allow the mark.

    On clusters that reserve CPUs for the platform, it runs on those meant for users.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata:
       name: lamp
       namespace: default
    +  annotations: {target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'}
     spec:
       containers: [{name: operator, image: example.com/lamp}]
    ```

    Fix safety: unsafe. The pods move to the reserved CPUs.
    """
    for workload in payload.of_kind(*WORKLOADS):
        at = workload.template["metadata"]["annotations"][keys.WORKLOAD_PARTITION]
        if not at:
            fix = Fix([SetValue(at, PARTITION)], "the pods will move to the reserved CPUs")
            yield Finding(
                at,
                f"the pods of {workload} lack {keys.WORKLOAD_PARTITION}",
                code="pod",
                remedy=f"add that annotation, with the value {PARTITION}",
                fix=fix,
            )
    for namespace in payload.of_kind("Namespace"):
        at = namespace.annotation("workload.openshift.io/allowed")
        if not at and (namespace.name.startswith("openshift-") or payload.among(namespace.name, *WORKLOADS)):
            fix = Fix([SetValue(at, "management")], "its marked pods will move to the reserved CPUs")
            yield Finding(
                at,
                f"{namespace} lacks {at.path[-1]}",
                code="namespace",
                remedy="add that annotation, with the value management",
                fix=fix,
            )

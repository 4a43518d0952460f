"""The rule `unschedulable-pod`."""

from collections.abc import Iterator

from payload_lint import Code, Condition, Field, Finding, Manifest, Payload, rule
from payload_lint.model.manifest.manifest import WORKLOADS

CODES = {
    "taint": Code("It selects control-plane nodes, and does not tolerate their taint."),
    "hosted": Code("It selects control-plane nodes on hosted clusters."),
    "host-port-rollout": Code("Its rollout needs a host port that the old pod holds."),
}


@rule("unschedulable-pod", "warning", codes=CODES)
def unschedulable_pod(payload: Payload) -> Iterator[Finding]:
    """A pod that no node will take, on some cluster.

    It selects control-plane nodes and does not tolerate their taint, or is in the hosted profile, which has no such
    nodes. Or it holds a host port and rolls out by starting the new pod first, which on a single node never ends.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           nodeSelector: {node-role.kubernetes.io/master: ""}
    +      tolerations: [{key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}]
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    release = payload.release
    hosted = Condition(profiles=frozenset(filter(release.is_hosted, release.profiles)))
    for workload in payload.of_kind(*WORKLOADS):
        selector = workload.pod["nodeSelector"]
        if role := next((role for role in release.names("control_plane_roles") if role in selector), None):
            for taint in release.names("control_plane_taints"):
                if not any(_tolerates(toleration, taint) for toleration in workload.pod["tolerations"]):
                    message = f"{workload} selects control-plane nodes, but does not tolerate their taint"
                    yield Finding(
                        selector[role],
                        message,
                        code="taint",
                        effect="its pods will stay pending",
                        remedy=f"tolerate {taint}:NoSchedule",
                    )
            if workload.kind != "DaemonSet" and (witness := payload.solver.find_cluster([workload.condition, hosted])):
                message = f"{workload} selects control-plane nodes, which hosted clusters do not have"
                remedy = "ship a variant without the selector for that profile"
                yield Finding(
                    selector[role],
                    message,
                    code="hosted",
                    witness=witness,
                    effect="its pods will stay pending",
                    remedy=remedy,
                    fingerprint="hosted",
                )
        if workload.kind == "Deployment" and (port := _host_port(workload)) and _must_surge(workload["spec"]):
            yield Finding(
                port,
                f"{workload} holds a host port, and its rollout keeps the old pod until the new one runs",
                code="host-port-rollout",
                effect="on a single node the new pod will stay pending, and the update will hang",
                remedy="use the strategy Recreate, or maxUnavailable: 1",
            )


def _tolerates(toleration: Field, taint: str) -> bool:
    exists = toleration["operator"].text == "Exists"
    matches = toleration["key"].text == taint and (exists or not toleration["value"].text)
    return toleration["effect"].text in ("", "NoSchedule") and (matches or (exists and not toleration["key"].text))


def _host_port(workload: Manifest) -> Field | None:
    ports = (port for container in workload.pod["containers"] for port in container["ports"])
    return next((port for port in ports if port["hostPort"] or workload.pod["hostNetwork"]), None)


def _must_surge(spec: Field) -> bool:
    """Whether no pod may be down during a rollout. A percentage of the replicas is rounded down."""
    strategy, replicas = spec["strategy"], spec["replicas"].value
    limit = strategy["rollingUpdate"]["maxUnavailable"].value
    if strategy["type"].text == "Recreate" or strategy["rollingUpdate"]["maxSurge"].value in (0, "0%") or replicas == 0:
        return False
    percent = "25" if limit is None else str(limit).removesuffix("%")
    if isinstance(limit, int) or not (percent.isascii() and percent.isdigit() and len(percent) < 4):
        return bool(limit == 0)
    return (replicas if isinstance(replicas, int) else 1) * int(percent) < 100

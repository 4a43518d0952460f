"""The rule `pod-placement`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Release, rule
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.manifest.answers import NO
from payload_lint.model.workloads.budgets import replicas_of
from payload_lint.model.workloads.operators import cluster_operators_by_deployment
from payload_lint.read.templates.unknowns import is_unknown

CODES = {
    "several-replicas": Code(
        "Single-node clusters get several replicas too.", effect="a single node will run copies that it has no use for"
    ),
    "no-anti-affinity": Code(
        "Several replicas may land on one node.", effect="the loss of one node can take all of them"
    ),
    "not-on-control-plane": Code(
        "An operator does not select and tolerate control-plane nodes.",
        effect="it will depend on the workers, which users control",
    ),
    "slow-rollout": Code(
        "A DaemonSet on all nodes is updated one node at a time.",
        in_openshift_ci=True,
        effect="the update of a large cluster will take long",
    ),
}


@rule("pod-placement", "note", default=False, codes=CODES, origins=("payload", "operand"))
def pod_placement(payload: Payload) -> Iterator[Finding]:
    """A workload whose replicas, nodes or rollout do not suit every size of cluster.

    The CVO applies the same manifest to a single node and to hundreds. So an operator runs one replica on the control
    plane, and scales its operands itself. Several replicas need anti-affinity, and a DaemonSet is updated a tenth of
    the nodes at a time.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
    -  replicas: 2
    +  replicas: 1
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    release = payload.release
    for deployment in payload.of_kind("Deployment"):
        pod, at = deployment.pod, deployment["spec"]["replicas"]
        if not payload.solver.find_cluster([deployment.condition, standalone(release)]):
            continue
        if (replicas_of(deployment) or 0) > 1:
            if not deployment.origin.is_operand:  # its operator can scale it
                message = f"{deployment} has {at.value} replicas, even on a single-node cluster"
                remedy = "run one, or have an operator choose by topology"
                yield Finding(at, message, code="several-replicas", remedy=remedy)
            if not (pod["affinity"]["podAntiAffinity"] or pod["topologySpreadConstraints"]):
                message = f"the replicas of {deployment} may all land on one node"
                yield Finding(
                    pod["affinity"], message, code="no-anti-affinity", remedy="add anti-affinity on the host name"
                )
        if deployment in cluster_operators_by_deployment(payload) and not _on_control_plane(deployment, release):
            message = f"the operator {deployment} is not pinned to the control plane"
            remedy = f"select and tolerate {release.names('control_plane_taints')[0]}"
            yield Finding(pod["nodeSelector"], message, code="not-on-control-plane", remedy=remedy)
    accepted = release.names("conventions/daemon_set_rollouts")
    for daemons in (m for m in payload.of_kind("DaemonSet") if not _on_control_plane(m, release)):
        rolling = daemons["spec"]["updateStrategy"]["rollingUpdate"]
        if rolling["maxUnavailable"].equals(*accepted) is NO and rolling["maxSurge"].equals(*accepted) is NO:
            message = f"{daemons} is not updated on many nodes at once"
            yield Finding(
                rolling["maxUnavailable"], message, code="slow-rollout", remedy=f"set maxUnavailable to {accepted[0]}"
            )


def _on_control_plane(workload: Manifest, release: Release) -> bool:
    asked = {
        *workload.pod["nodeSelector"].mapping,
        *(at.text for at in workload.pod["affinity"]["nodeAffinity"].strings()),
    }
    return any(map(is_unknown, asked)) or not asked.isdisjoint(release.names("control_plane_roles"))

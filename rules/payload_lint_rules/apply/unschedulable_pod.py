"""The rule `unschedulable-pod`."""

import os
from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from payload_lint import (
    WORKLOADS,
    Code,
    Field,
    Finding,
    Manifest,
    Payload,
    Related,
    Release,
    did_you_mean,
    grouped,
    keys,
    near_miss,
    quoted,
    rule,
)
from payload_lint.model.conditions.condition import ALWAYS
from payload_lint.model.conditions.profiles import hosted, standalone
from payload_lint.model.manifest.answers import NO, YES, any_of, equal
from payload_lint.model.manifest.manifest import identify
from payload_lint.model.workloads.alternatives import are_rivals
from payload_lint.model.workloads.chain import link
from payload_lint.model.workloads.operators import cluster_operators_by_deployment
from payload_lint.model.workloads.pods import host_ports, pod_tolerates, runs_on_management_cluster
from payload_lint.model.workloads.selectors import selects
from payload_lint_rules.operator.chain_findings import with_levels

PENDING = "its pods will stay pending"
CODES = {
    "taint": Code("It selects control-plane nodes, and does not tolerate their taint.", "error", blocks="both"),
    "hosted": Code("It selects control-plane nodes on hosted clusters.", "error", blocks="both"),
    "node-label": Code(
        "It selects a label, or a value, that no node has.",
        "error",
        blocks="both",
        rests_on_data=True,
        assumes="no operator or administrator gives a node this label",
    ),
    "young-label": Code(
        "It selects a label that the nodes of long-lived clusters lack.",
        rests_on_data=True,
        assumes="nobody has added the label to the nodes of older clusters",
    ),
    "namespace-selector": Code("The node selector of its namespace conflicts with its own.", "error", blocks="both"),
    "default-selector": Code(
        "The namespace of an operator or a DaemonSet lets a cluster's default selector apply.",
        assumes="an administrator has set a default node selector for the cluster",
    ),
    "host-port-taken": Code("Another workload, or the platform, takes the same host port."),
    "host-port-rollout": Code(
        "Its rollout needs a host port that the old pod holds.",
        assumes="the operator does not scale itself down or exit during the rollout",
    ),
    "anti-affinity-rollout": Code(
        "Its rollout needs a node that has none of its old pods.",
        assumes="the operator does not scale itself down or exit during the rollout",
    ),
}


@link("scheduling")
def scheduling_faults(payload: Payload) -> Iterator[Finding]:
    """Some node must take a pod: one with the labels that it selects, no taint that it minds, and its ports free."""
    for workload in payload.of_kind(*WORKLOADS):
        if runs_on_management_cluster(workload, payload.release):
            continue
        namespaces = payload.live_variants(identify("Namespace", "", workload.namespace))
        own = list(_demands(workload))
        adds_tolerations = any(namespace.annotation(keys.DEFAULT_TOLERATIONS) for namespace in namespaces)
        for fault in _placement(workload, own, payload.release):
            if not (fault.code == "taint" and adds_tolerations):
                yield fault
        for namespace in namespaces:
            if namespace.annotation(keys.NODE_SELECTOR).is_unknown:
                continue
            if keys.NODE_SELECTOR in namespace.annotations:
                yield from _namespace_selector(workload, namespace, own, payload.release)
            elif namespace.origin.has_content:
                yield from _default_selector(workload, namespace, own, payload)
        yield from _rollout(workload, payload)
        yield from _platform_ports(workload, payload.release)
    yield from _shared_ports(payload)


@rule("unschedulable-pod", "warning", codes=CODES, links=[scheduling_faults], origins=("payload", "operand", "bundle"))
def unschedulable_pod(payload: Payload) -> Iterator[Finding]:
    """A pod that no node will take, on some cluster.

    Its node selector, its required affinity or the selector of its namespace asks for nodes that the cluster lacks, or
    whose taint it does not tolerate. Or it needs a host port that is taken, by another workload or by its own old pod.
    It is an error where the files prove this of the operator of a ClusterOperator.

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
    yield from with_levels(scheduling_faults(payload), payload)


class _Demand(NamedTuple):
    """A node label that a pod insists on, and the values that will do; any, if there are none."""

    at: Field
    key: str
    values: list[str]


def _demands(workload: Manifest) -> Iterator[_Demand]:
    """Any one term of a node affinity is enough, so a label counts only if every term asks for it."""
    for key, at in workload.pod["nodeSelector"].items():
        yield _Demand(at, key, [] if at.is_unknown else [keys.as_written(at.value)])
    required = workload.pod["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
    terms = required["nodeSelectorTerms"]
    for wanted in terms[0]["matchExpressions"]:
        in_every_term = not terms.is_open and all(wanted.value in term["matchExpressions"] for term in terms)
        if wanted["operator"].text in ("In", "Exists") and wanted["key"].known_text and in_every_term:
            yield _Demand(wanted["key"], wanted["key"].text, [] if wanted["values"].is_open else wanted["values"].texts)


def _placement(workload: Manifest, demands: list[_Demand], release: Release) -> Iterator[Finding]:
    for demand in demands:
        yield from _unknown_label(workload, demand, release)
        for entry in release.entries("young_node_labels"):
            if demand.key in entry["names"]:
                yield Finding(
                    demand.at,
                    f'{workload} selects nodes by "{demand.key}", which those of long-lived clusters lack',
                    code="young-label",
                    workload=workload,
                    effect=PENDING,
                    remedy=f'select "{entry["instead"]}"',
                    within=standalone(release),
                    evidence="guess",
                    blocks="updates",
                    fingerprint="young",
                    cause=entry["instead"],
                )
    role = _control_plane_role(demands, release)
    if not role:
        return
    for taint in release.names("control_plane_taints"):
        if pod_tolerates(workload.pod, taint) is NO:
            message = f"{workload} selects control-plane nodes, but does not tolerate their taint"
            yield Finding(
                role.at,
                message,
                code="taint",
                workload=workload,
                effect=PENDING,
                remedy=f"tolerate {taint}:NoSchedule",
                cause=taint,
            )
    if (
        workload.kind != "DaemonSet" and not workload.origin.is_operand
    ):  # an operator adapts its operands to the cluster
        message = f"{workload} selects control-plane nodes, which hosted clusters do not have"
        remedy = "ship a variant without the selector for that profile"
        yield Finding(
            role.at,
            message,
            code="hosted",
            workload=workload,
            effect=PENDING,
            remedy=remedy,
            within=hosted(release),
            fingerprint="hosted",
        )


def _control_plane_role(demands: list[_Demand], release: Release) -> _Demand | None:
    return next((demand for demand in demands if demand.key in release.names("control_plane_roles")), None)


def _unknown_label(workload: Manifest, demand: _Demand, release: Release) -> Iterator[Finding]:
    """A DaemonSet may be meant for nodes that someone labels later, so there only a near miss counts."""
    known = {name: entry.get("values") for entry in release.entries("node_labels") for name in entry["names"]}
    no_node = partial(
        Finding, code="node-label", workload=workload, at=demand.at, effect=PENDING, remedy="correct the selector"
    )
    if demand.key not in known:
        message = f'{workload} selects nodes by "{demand.key}", which no node has on a new cluster'
        if near_miss(demand.key, known):
            yield no_node(message=message + did_you_mean(demand.key, known))
        elif workload.kind != "DaemonSet":
            yield no_node(message=message, evidence="guess")
        return
    values = known[demand.key]
    if workload.kind == "DaemonSet" and "windows" in demand.values:
        return
    if values and demand.values and set(values).isdisjoint(demand.values):
        message = f'{workload} selects nodes whose "{demand.key}" is {quoted(demand.values, "or")}, and none has that'
        yield no_node(message=message, remedy=f"write {quoted(values, 'or')}", cause=",".join(values))


def _namespace_selector(
    workload: Manifest, namespace: Manifest, own: list[_Demand], release: Release
) -> Iterator[Finding]:
    """Admission adds the namespace's selector to each pod."""
    fault = _through_namespace(workload, namespace)
    pairs = (pair.partition("=") for pair in namespace.annotation(keys.NODE_SELECTOR).text.split(",") if pair.strip())
    at = workload.title if namespace.origin.is_index else namespace.annotation(keys.NODE_SELECTOR)
    added = [_Demand(at, key.strip(), [value.strip()]) for key, _, value in pairs]
    for demand in added:
        if _conflicts(demand, own, release):
            message = f'{namespace} adds the selector "{demand.key}", which conflicts with that of {workload}'
            yield fault._replace(message=message)
            return
    own_keys = {demand.key for demand in own}
    for placed in _placement(workload, [demand for demand in added if demand.key not in own_keys], release):
        yield placed._replace(
            message=f"through {namespace}, {placed.message}", related=fault.related, requires=[namespace]
        )


def _conflicts(added: _Demand, own: list[_Demand], release: Release) -> bool:
    is_other_role = added.key.startswith("node-role.kubernetes.io/") and not _control_plane_role([added], release)
    if is_other_role and _control_plane_role(own, release):
        return True
    return any(demand.key == added.key and demand.values and added.values[0] not in demand.values for demand in own)


def _default_selector(
    workload: Manifest, namespace: Manifest, own: list[_Demand], payload: Payload
) -> Iterator[Finding]:
    """In a namespace with no selector, admission adds the cluster's default."""
    is_operator = _control_plane_role(own, payload.release) and workload in cluster_operators_by_deployment(payload)
    taints = payload.release.names("control_plane_taints")
    is_for_all_nodes = any(pod_tolerates(workload.pod, taint) is YES for taint in taints)
    if is_operator or (workload.kind == "DaemonSet" and is_for_all_nodes and not namespace.origin.is_index):
        yield _through_namespace(workload, namespace)._replace(
            code="default-selector",
            message=f"{namespace} has no node selector, so a cluster's default one is added to the pods of {workload}",
            effect=f"where the default names other nodes, {PENDING}",
            evidence="guess",
        )


def _through_namespace(workload: Manifest, namespace: Manifest) -> Finding:
    """A finding with no message yet. It points at the namespace's selector, unless only the index has that."""
    at, other_place = (
        namespace.annotation(keys.NODE_SELECTOR),
        Related(workload.title, f"{workload} runs in this namespace"),
    )
    if namespace.origin.is_index:
        at, other_place = workload.title, Related(at, f"{namespace} sets this node selector")
    remedy = f'set {keys.NODE_SELECTOR}: ""'
    return Finding(
        at,
        "",
        code="namespace-selector",
        workload=workload,
        effect=PENDING,
        remedy=remedy,
        related=[other_place],
        requires=[namespace],
        fingerprint=workload.name,
    )


def _rollout(workload: Manifest, payload: Payload) -> Iterator[Finding]:
    """An operator may pick the variant of a template that suits a small cluster, so each must have the fault."""
    variants = [workload]
    if workload.origin.is_operand:
        variants = [m for m in payload.live_variants(workload.identity) if m.file.path == workload.file.path]
    if workload.kind != "Deployment" or not all(_must_surge(variant["spec"]) for variant in variants):
        return
    stuck = partial(
        Finding,
        workload=workload,
        remedy="use the strategy Recreate, or maxUnavailable: 1",
        evidence="guess",  # the operator may scale itself down, or leave when it loses its lease
        blocks="updates",
    )
    waits = "and its rollout keeps the old pod until the new one runs"
    for at, _ in islice(host_ports(workload.pod), 1):
        message = f"{workload} holds a host port, {waits}"
        effect = "on a single node the new pod will stay pending"
        yield stuck(code="host-port-rollout", at=at.parent, message=message, effect=effect)
    for term in workload.pod["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]:
        avoids_itself = term["labelSelector"] and selects(term["labelSelector"], workload.pod_labels.mapping) is YES
        if avoids_itself and not term["matchLabelKeys"]:
            message = f"{workload} keeps its pods apart, {waits}"
            effect = "where no node is spare, the new pod will stay pending"
            yield stuck(code="anti-affinity-rollout", at=term["topologyKey"], message=message, effect=effect)


def _platform_ports(workload: Manifest, release: Release) -> Iterator[Finding]:
    """An operand that has yet to get its namespace may be the holder itself."""
    for (at, (number, protocol)), entry in product(host_ports(workload.pod), release.entries("platform/host_ports")):
        is_holder = any(equal(workload.namespace or name, name) is not NO for name in entry["namespaces"])
        if number in entry["names"] and protocol == entry.get("protocol", "TCP") and not is_holder:
            nodes = "control-plane nodes" if "control_plane" in entry else "every node"
            yield Finding(
                at,
                f"{workload} takes the host port {number}, which {entry['holder']} holds on {nodes}",
                code="host-port-taken",
                workload=workload,
                effect="there its pods will stay pending, or will get none of the port's traffic",
                remedy="take a port that is free in OpenShift's host port registry",
                within=standalone(release) if "control_plane" in entry else ALWAYS,
                blocks="nothing",
                fingerprint=str(number),
            )


class _PortUser(NamedTuple):
    workload: Manifest
    at: Field


def _rivals(users: list[_PortUser]) -> Iterator[tuple[_PortUser, _PortUser]]:
    """Each pair of different workloads. Operands in different directories are mostly for different platforms."""
    of_cvo = [user for user in users if not user.workload.origin.is_operand]
    operands = [user for user in users if user.workload.origin.is_operand]
    yield from _pairs([], of_cvo)
    for together in grouped(operands, lambda user: os.path.dirname(user.workload.file.path)).values():
        yield from _pairs(of_cvo, together)


def _pairs(before: list[_PortUser], users: list[_PortUser]) -> Iterator[tuple[_PortUser, _PortUser]]:
    earlier = grouped(before, lambda user: user.workload.identity)
    for user in users:
        for copies in earlier.values():
            if are_rivals(copies[0].workload, user.workload):
                yield from ((copy, user) for copy in copies)
        earlier.setdefault(user.workload.identity, []).append(user)


def _must_surge(spec: Field) -> bool:
    """Whether no pod may be down during a rollout. A percentage of the replicas is rounded down."""
    strategy, replicas = spec["strategy"], spec["replicas"].value
    limit = strategy["rollingUpdate"]["maxUnavailable"].value
    exceptions = [
        strategy["type"].equals("Recreate"),
        strategy["rollingUpdate"]["maxSurge"].equals(0, "0%"),
        spec["replicas"].equals(0),
    ]
    if any_of(exceptions) is not NO:
        return False
    percent = "25" if limit is None else str(limit).removesuffix("%")
    if isinstance(limit, int) or not (percent.isascii() and percent.isdigit() and len(percent) < 4):
        return bool(limit == 0)
    return (replicas if isinstance(replicas, int) else 1) * int(percent) < 100


def _shared_ports(payload: Payload) -> Iterator[Finding]:
    """On a single-node cluster, every two pods share a node. Which of them gets the port is a race."""
    users: dict[tuple[int, str], list[_PortUser]] = {}
    workloads = payload.all_of_kind("Deployment", "DaemonSet", "StatefulSet")
    for workload in sorted(workloads, key=lambda manifest: not manifest.origin.is_index):
        if workload.kind == "DaemonSet" or workload["spec"]["replicas"].equals(0) is NO:
            for at, port in host_ports(workload.pod):
                users.setdefault(port, []).append(_PortUser(workload, at))
    for (number, _), rivals in users.items():
        for (first, there), (second, here) in _rivals(rivals):
            if not second.origin.is_index:
                yield Finding(
                    here,
                    f"{second} takes the host port {number}, and so does {first}",
                    code="host-port-taken",
                    workload=second,
                    effect="on a single node, the pod that comes second will stay pending",
                    remedy="give one of them another port",
                    related=[Related(there, f"{first} takes the same port")],
                    requires=[first],
                    within=standalone(payload.release),
                    blocks="nothing",
                    fingerprint=str(number),
                )

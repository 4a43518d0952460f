"""Some node must take a pod: one with the labels that it selects, no taint that it minds, and its host ports free."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from payload_lint.model.conditions.profiles import hosted, standalone
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import WORKLOADS, Manifest, identify
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.operators import statuses
from payload_lint.model.workloads.pods import host_ports, tolerates
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import did_you_mean, quoted

PENDING = "its pods will stay pending"


class _Demand(NamedTuple):
    """A node label that a pod insists on, and the values that will do; any, if there are none."""

    at: Field
    key: str
    values: list[str]


def scheduling_breaks(payload: Payload) -> Iterator[Break]:
    for workload in payload.of_kind(*WORKLOADS):
        namespaces = payload.live_variants(identify("Namespace", "", workload.namespace))
        own = list(_demands(workload))
        adds_tolerations = any(keys.DEFAULT_TOLERATIONS in namespace.annotations for namespace in namespaces)
        yield from (
            b for b in _placement(workload, own, payload.release) if not (b.code == "taint" and adds_tolerations)
        )
        for namespace in (namespace for namespace in namespaces if namespace.has_content):
            yield from _namespace_selector(workload, namespace, own, payload)
        yield from _rollout(workload)
    yield from _shared_ports(payload)


def _demands(workload: Manifest) -> Iterator[_Demand]:
    """Of a node affinity, only what every one of its terms asks for counts, since any one term is enough."""
    yield from (_Demand(at, key, [keys.as_written(at.value)]) for key, at in workload.pod["nodeSelector"].items())
    terms = workload.pod["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"][
        "nodeSelectorTerms"
    ]
    for wanted in terms[0]["matchExpressions"]:
        if wanted["operator"].text in ("In", "Exists") and all(
            wanted.value in term["matchExpressions"] for term in terms
        ):
            yield _Demand(wanted["key"], wanted["key"].text, wanted["values"].texts)


def _placement(workload: Manifest, demands: list[_Demand], release: Release) -> Iterator[Break]:
    for demand in demands:
        yield from _unknown_label(workload, demand, release)
        for entry in release.entries("young_node_labels"):
            if demand.key in entry["names"]:
                message = f'{workload} selects nodes by "{demand.key}", which those of long-lived clusters lack'
                remedy = f'select "{entry["instead"]}"'
                yield Break(
                    "young-label",
                    workload,
                    demand.at,
                    message,
                    PENDING,
                    remedy,
                    within=standalone(release),
                    evidence="guess",
                    stops="updates",
                    fingerprint="young",
                )
    if role := next((demand for demand in demands if demand.key in release.names("control_plane_roles")), None):
        for taint in release.names("control_plane_taints"):
            if not any(tolerates(toleration, taint) for toleration in workload.pod["tolerations"]):
                message = f"{workload} selects control-plane nodes, but does not tolerate their taint"
                yield Break("taint", workload, role.at, message, PENDING, f"tolerate {taint}:NoSchedule")
        if workload.kind != "DaemonSet":
            message = f"{workload} selects control-plane nodes, which hosted clusters do not have"
            remedy = "ship a variant without the selector for that profile"
            yield Break(
                "hosted", workload, role.at, message, PENDING, remedy, within=hosted(release), fingerprint="hosted"
            )


def _unknown_label(workload: Manifest, demand: _Demand, release: Release) -> Iterator[Break]:
    """A DaemonSet may be meant for nodes that someone labels later, so there only a near miss counts."""
    known = {name: entry.get("values") for entry in release.entries("node_labels") for name in entry["names"]}
    found = Break("node-label", workload, demand.at, "", PENDING, "correct the selector")
    if demand.key not in known:
        hint = did_you_mean(demand.key, known)
        if hint or workload.kind != "DaemonSet":
            message = f'{workload} selects nodes by "{demand.key}", which no node has on a new cluster{hint}'
            yield found._replace(message=message, evidence="files" if hint else "guess")
    elif (values := known[demand.key]) and demand.values and set(values).isdisjoint(demand.values):
        message = f'{workload} selects nodes whose "{demand.key}" is {quoted(demand.values, "or")}, and none has that'
        if workload.kind != "DaemonSet" or "windows" not in demand.values:
            yield found._replace(message=message, remedy=f"write {quoted(values, 'or')}")


def _namespace_selector(
    workload: Manifest, namespace: Manifest, own: list[_Demand], payload: Payload
) -> Iterator[Break]:
    """Admission adds the namespace's selector to each pod, or the cluster's default if the namespace has none."""
    at, release = namespace.annotation(keys.NODE_SELECTOR), payload.release
    roles = release.names("control_plane_roles")
    on_control_plane = any(demand.key in roles for demand in own)
    place, related = (
        (workload.title, (at, str(namespace)))
        if namespace.indexed
        else (at, (workload.title, f"{workload} runs in it"))
    )
    found = Break(
        "namespace-selector",
        workload,
        place,
        "",
        PENDING,
        f'set {keys.NODE_SELECTOR}: ""',
        [related],
        [namespace],
        fingerprint=workload.name,
    )
    if keys.NODE_SELECTOR not in namespace.annotations:
        if on_control_plane and workload in statuses(payload):
            message = f"{namespace} has no node selector, so a cluster's default one is added to the pods of {workload}"
            yield found._replace(
                code="default-selector",
                message=message,
                effect=f"where the default names other nodes, {PENDING}",
                evidence="guess",
            )
        return
    pairs = (pair.partition("=") for pair in at.text.split(",") if pair.strip())
    added = [_Demand(place, key.strip(), [value.strip()]) for key, _, value in pairs]
    for demand in added:
        other_role = on_control_plane and demand.key.startswith("node-role.kubernetes.io/") and demand.key not in roles
        if other_role or any(d.key == demand.key and d.values and demand.values[0] not in d.values for d in own):
            yield found._replace(
                message=f'{namespace} adds the selector "{demand.key}", which conflicts with that of {workload}'
            )
            return
    for placed in _placement(workload, [demand for demand in added if demand.key not in {d.key for d in own}], release):
        yield placed._replace(message=f"through {namespace}, {placed.message}", related=[related], given=[namespace])


def _rollout(workload: Manifest) -> Iterator[Break]:
    port = next((at.parent for at, _ in host_ports(workload.pod)), None)
    if workload.kind == "Deployment" and port is not None and _must_surge(workload["spec"]):
        yield Break(
            "host-port-rollout",
            workload,
            port,
            f"{workload} holds a host port, and its rollout keeps the old pod until the new one runs",
            "on a single node the new pod will stay pending",
            "use the strategy Recreate, or maxUnavailable: 1",
            evidence="guess",  # the operator may scale itself down, or leave when it loses its lease
            stops="updates",
        )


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


def _shared_ports(payload: Payload) -> Iterator[Break]:
    """On a single-node cluster, every two pods share a node. Which of them gets the port is a race."""
    workloads = payload.all_of_kind("Deployment", "DaemonSet", "StatefulSet")
    taken = ((port, m, at) for m in workloads if m["spec"]["replicas"].value != 0 for at, port in host_ports(m.pod))
    for (number, _), users in grouped(taken, lambda user: user[0]).items():
        for (_, first, there), (_, second, here) in combinations(
            sorted(users, key=lambda user: not user[1].indexed), 2
        ):
            if first.identity != second.identity and not second.indexed:
                yield Break(
                    "host-port-taken",
                    second,
                    here,
                    f"{second} takes the host port {number}, and so does {first}",
                    "on a single node, the pod that comes second will stay pending",
                    "give one of them another port",
                    related=[(there, f"{first} takes it here")],
                    given=[first],
                    within=standalone(payload.release),
                    stops="nothing",
                    fingerprint=str(number),
                )

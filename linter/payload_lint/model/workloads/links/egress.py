"""NetworkPolicies must leave a pod a way to the API server: on every cluster, and at every point of an update."""

from collections.abc import Iterator
from typing import Any

from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.manifest.manifest import WORKLOADS, Manifest, identify
from payload_lint.model.order.graph import TaskGraph
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break, each
from payload_lint.model.workloads.network_policy import Peer, Port, Traffic, allowing, isolating
from payload_lint.model.workloads.operators import statuses

CUT_OFF = "its pods will not reach the API server"


def egress_breaks(payload: Payload) -> Iterator[Break]:
    if kind_may_be_unread(payload, "NetworkPolicy"):
        return
    (server,) = payload.release.entries("api_server")
    traffic = Traffic(
        "Egress", Peer(tuple({keys.NAMESPACE_NAME: name} for name in server["names"])), Port(server["port"])
    )
    linted = {manifest.namespace for manifest in payload.of_kind("NetworkPolicy", *WORKLOADS)}
    for workload in (m for m in payload.all_of_kind(*WORKLOADS) if m.namespace in linted and m.has_content):
        if (
            workload.pod["hostNetwork"]
            or workload.pod["automountServiceAccountToken"].value is False
            or not workload.pod
        ):
            continue
        policies, labels = payload.among(workload.namespace, "NetworkPolicy"), workload.pod_labels.mapping
        openers = allowing(policies, labels, traffic)
        closers = [policy for policy in isolating(policies, labels, "Egress") if policy not in openers]
        closers.sort(key=lambda policy: (policy.indexed, bool(policy["spec"]["egress"])))
        for closer in (closer for closer in closers if not (closer.indexed and workload.indexed)):
            found = _cut_off(workload, closer, openers, payload)
            if allowing(policies, labels, traffic._replace(port=Port(443))) != openers and not openers:
                found = found._replace(
                    evidence="guess", remedy=f"allow TCP port {traffic.port.number}, to which 443 is translated"
                )
            yield found
        if not workload.indexed:
            yield from _in_between(workload, policies, traffic, payload)


def _cut_off(workload: Manifest, closer: Manifest, openers: list[Manifest], payload: Payload) -> Break:
    places = [(workload.pod_labels, f"the labels of {workload}"), (closer.title, f"{closer} isolates them")]
    places += [(opener.metadata["annotations"], f"{opener} is left out there") for opener in openers[:2]]
    return Break(
        "api-server",
        workload,
        places.pop(workload.indexed)[0],
        f"NetworkPolicies leave the pods of {workload} no way to the API server",
        CUT_OFF,
        "ship a policy that selects these pods and allows that egress, to the same clusters",
        related=places,
        given=[closer],
        cures=each(openers),
        evidence=_evidence(workload, payload),
        fingerprint=workload.name,
    )


def _evidence(workload: Manifest, payload: Payload) -> Evidence:
    """Any other pod may not need the API server, or may get its policy from an operator. A cut-off operator cannot."""
    if workload not in statuses(payload):
        return "guess"
    shared = any(manifest.indexed for manifest in payload.in_namespace[workload.namespace])
    owns_namespace = any(not m.indexed for m in payload.live_variants(identify("Namespace", "", workload.namespace)))
    return "files" if payload.complete or (owns_namespace and not shared) else "index"


def _in_between(workload: Manifest, policies: list[Manifest], traffic: Traffic, payload: Payload) -> Iterator[Break]:
    """The pods lose their way, and the CVO waits for something before it gives them a new one."""
    labels = workload.pod_labels.mapping
    openers = allowing(policies, labels, traffic)
    if not openers or not all(opener.has_content for opener in openers):
        return
    for closer in (policy for policy in isolating(policies, labels, "Egress") if policy not in openers):
        for status in statuses(payload).get(workload, []):
            graph = payload.graphs["install"]
            if graph.precedes(closer, status) and all(graph.precedes(status, opener) for opener in openers):
                yield _late(workload, closer, openers[0], "install", payload)._replace(stops="installs")
    graph = payload.graphs["update"]
    closers = [policy for policy in isolating(policies, labels, "Egress") if policy not in openers]
    if (
        not payload.previous
        and not any(_waits_between(graph, closer, openers[0]) for closer in closers)
        and not any(payload.providers.tombstones(opener.identity) for opener in openers)
    ):
        return  # whatever clusters had before, nothing comes in between; which spares loading the last release's index
    for cut, old_labels in _cuts(workload, policies, traffic, payload):
        # Until the workload itself is updated, its pods have their old labels.
        steps = [
            opener if allowing([opener], old_labels, traffic) else max(opener, workload, key=lambda m: m.order)
            for opener in openers
        ]
        if all(_waits_between(graph, cut, step) for step in steps):
            found = _late(workload, cut, steps[0], "update", payload)
            stuck = any(
                graph.precedes(status, step) for status in statuses(payload).get(workload, []) for step in steps
            )
            yield found._replace(
                stops="updates" if stuck else "nothing", evidence=found.evidence if payload.previous else "index"
            )


def _cuts(
    workload: Manifest, policies: list[Manifest], traffic: Traffic, payload: Payload
) -> Iterator[tuple[Manifest, dict[str, Any]]]:
    """The steps of an update that take the running pods' way to the API server, each with the labels that they have."""
    before = payload.previous.payload if payload.previous else None
    old = (before.live_variants(workload.identity) if before else []) or [workload]
    labels = old[0].pod_labels.mapping
    if before:
        old_policies = before.among(workload.namespace, "NetworkPolicy") + [
            p for p in policies if p.indexed and payload.existed_before(p.identity)
        ]
    else:
        old_policies = [policy for policy in policies if payload.existed_before(policy.identity)]
    old_openers = allowing(old_policies, labels, traffic)
    if not old_openers:
        closers = isolating(policies, labels, "Egress")
        yield from (
            (c, labels)
            for c in closers
            if not allowing([c], labels, traffic) and not payload.existed_before(c.identity)
        )
    elif isolating((policy for policy in old_policies if policy not in old_openers), labels, "Egress"):
        tombstones = [payload.providers.tombstones(opener.identity) for opener in old_openers]
        if all(tombstones):
            yield max((found[0] for found in tombstones), key=lambda tombstone: tombstone.order), labels


def _waits_between(graph: TaskGraph, first: Manifest, second: Manifest) -> bool:
    """Whether the CVO waits for a run level or a ClusterOperator after one manifest and before another."""
    if graph.node_of(first) != graph.node_of(second):
        return graph.precedes(first, second)
    return any(m.is_a("ClusterOperator") and first.order < m.order < second.order for m in graph.node(first).manifests)


def _late(workload: Manifest, cut: Manifest, step: Manifest, mode: str, payload: Payload) -> Break:
    places = [
        (cut.title, f"{cut.in_words} cuts them off"),
        (workload.title, "its pods"),
        (step.title, f"{step} lets them through again"),
    ]
    return Break(
        f"{mode}-order",
        workload,
        places.pop(cut.indexed)[0],
        f"on {mode}, {cut.in_words} cuts {workload} off from the API server well before {step} is applied",
        f"until then, {CUT_OFF}",
        "rename the files so that what allows the traffic comes first",
        related=places,
        given=[cut, step],
        evidence=_evidence(workload, payload),
        fingerprint=workload.name,
    )

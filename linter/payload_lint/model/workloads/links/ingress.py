"""NetworkPolicies must leave open the ports of a pod that its Services, monitors and webhooks use."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest, identify
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.breaks import Break, each
from payload_lint.model.workloads.network_policy import Peer, Traffic, allowing, isolating
from payload_lint.model.workloads.services import pods_behind, scrapes, services_behind, target_of


class _Caller(NamedTuple):
    """Who uses a port of a Service, and the manifests that make them."""

    name: str
    peer: Peer
    manifests: list[Manifest]


def ingress_breaks(payload: Payload) -> Iterator[Break]:
    """An operator may add a policy for its own ports once it runs, so none of these is proof."""
    if kind_may_be_unread(payload, "NetworkPolicy"):
        return
    for service in payload.of_kind("Service"):
        policies = payload.among(service.namespace, "NetworkPolicy")
        for workload in pods_behind(payload, service) if policies else ():
            if not (workload.pod["hostNetwork"] or workload.indexed):
                yield from _closed_ports(service, workload, policies, payload)


def _closed_ports(service: Manifest, workload: Manifest, policies: list[Manifest], payload: Payload) -> Iterator[Break]:
    labels = workload.pod_labels.mapping
    ports = [(entry, port) for entry in service["spec"]["ports"] if (port := target_of(entry, workload))]
    uses = [(entry, port, caller) for entry, port in ports for caller in _callers(service, entry, payload)]
    # A Service may list a port that nobody uses. With no known caller, it is enough that one of its ports is open.
    if not uses and not any(allowing(policies, labels, Traffic("Ingress", Peer(), port)) for _, port in ports[1:]):
        uses = [(entry, port, _Caller("its clients", Peer(), [])) for entry, port in ports[:1]]
    for entry, port, (who, peer, users) in uses:
        openers = allowing(policies, labels, Traffic("Ingress", peer, port))
        for closer in (policy for policy in isolating(policies, labels, "Ingress") if policy not in openers):
            places = [(workload.pod_labels, f"the labels of {workload}"), (closer.title, f"{closer} isolates them")]
            yield Break(
                "closed-port",
                workload,
                entry,
                f"NetworkPolicies close the port {port.number} of {workload}, to which {service} leads",
                f"{who} will not get through",
                "allow ingress to the pod's own port, which may differ from the Service's",
                related=places + [(user.title, f"{user} uses it") for user in users],
                given=[service, closer, *users],
                cures=each(openers),
                evidence="guess",
                stops="nothing",
                fingerprint=f"{workload.name}:{port.number}",
            )


def _callers(service: Manifest, entry: Field, payload: Payload) -> Iterator[_Caller]:
    for monitor in _monitors(payload).get(service, []):
        if any(scrapes(endpoint, entry) for endpoint in monitor["spec"]["endpoints"]):
            yield _Caller("Prometheus", _prometheus(payload), [monitor])
    for need in payload.needed_by.get(service.identity, []):
        if (need.at.parent["port"].value or 443) == entry["port"].value:
            # Its traffic comes from the host network, which a policy can name in too many ways to judge.
            yield _Caller("the API server", Peer(), [need.manifest])


@once_per_payload
def _monitors(payload: Payload) -> dict[Manifest, list[Manifest]]:
    found: dict[Manifest, list[Manifest]] = {}
    for monitor in payload.of_kind("ServiceMonitor"):
        for service in services_behind(payload, monitor):
            found.setdefault(service, []).append(monitor)
    return found


def _prometheus(payload: Payload) -> Peer:
    (entry,) = payload.release.entries("prometheus")
    variants = payload.live_variants(identify("Namespace", "", entry["namespace"]))
    labels = variants[0].labels if variants else {}
    return Peer((labels | {keys.NAMESPACE_NAME: entry["namespace"]},), entry["labels"])

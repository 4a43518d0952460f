"""Who uses a port of a Service, and where their traffic comes from."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest, identify
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.network_policy import Peer
from payload_lint.model.workloads.services import scrapes, services_behind
from payload_lint.util.grouping import grouped_by_each


class Caller(NamedTuple):
    """A client, and the manifests that make it one."""

    name: str
    peer: Peer
    manifests: list[Manifest]


def callers_of(service: Manifest, port: Field, payload: Payload) -> Iterator[Caller]:
    for monitor in monitors_by_service(payload).get(service, []):
        if any(scrapes(endpoint, port) for endpoint in monitor["spec"]["endpoints"]):
            yield Caller("Prometheus", _prometheus(payload), [monitor])
    for need in payload.needed_by.get(service.identity, []):
        if (need.at.parent["port"].value or 443) == port["port"].value:
            # Its traffic comes from the host network, which a policy can name in too many ways to judge.
            yield Caller("the API server", Peer(), [need.manifest])


@once_per_payload
def monitors_by_service(payload: Payload) -> dict[Manifest, list[Manifest]]:
    return grouped_by_each(payload.of_kind("ServiceMonitor"), lambda monitor: services_behind(payload, monitor))


def _prometheus(payload: Payload) -> Peer:
    (entry,) = payload.release.entries("prometheus")
    labels = {keys.NAMESPACE_NAME: entry["namespace"]}
    for namespace in payload.live_variants(identify("Namespace", "", entry["namespace"]))[:1]:
        labels = namespace.labels | labels
    return Peer((labels,), entry["labels"])

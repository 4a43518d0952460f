"""What NetworkPolicies let through. Where the files cannot tell, traffic is taken to pass.

A pod is open in a direction until some policy isolates it. From then on, traffic passes if any of the policies that
select the pod has a rule for it.
"""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.workloads.selectors import selects

Direction = Literal["Ingress", "Egress"]
Labels = Mapping[str, Any]


class Peer(NamedTuple):
    """The other end. It is in one of `namespaces`, or in any if there are none. Only some labels are known."""

    namespaces: tuple[Labels, ...] = ()
    labels: Labels = MappingProxyType({})


class Port(NamedTuple):
    """The port that traffic goes to. `name` is None if we do not know what the pod there calls it."""

    number: int
    name: str | None = None
    protocol: str = "TCP"


class Traffic(NamedTuple):
    direction: Direction
    peer: Peer
    port: Port


def isolating(policies: Iterable[Manifest], labels: Labels, direction: Direction) -> list[Manifest]:
    """The policies that apply to a pod with these labels, in one direction."""
    return [
        p
        for p in policies
        if p.has_content and direction in _directions(p) and selects(p["spec"]["podSelector"], labels)
    ]


def allowing(policies: Iterable[Manifest], labels: Labels, traffic: Traffic) -> list[Manifest]:
    """The policies that let some traffic of such a pod through. One whose content is not known may."""
    return [
        policy
        for policy in policies
        if not policy.has_content
        or (
            isolating([policy], labels, traffic.direction)
            and any(_covers(rule, traffic, policy) for rule in policy["spec"][traffic.direction.lower()])
        )
    ]


def _directions(policy: Manifest) -> list[str]:
    return policy["spec"]["policyTypes"].texts or ["Ingress", *(["Egress"] if policy["spec"]["egress"] else [])]


def _covers(rule: Field, traffic: Traffic, policy: Manifest) -> bool:
    """An empty list of peers or of ports stands for all."""
    peers, ports = rule["from" if traffic.direction == "Ingress" else "to"], rule["ports"]
    return (not peers or any(_is_peer(entry, traffic.peer, policy.namespace) for entry in peers)) and (
        not ports or any(_is_port(entry, traffic.port) for entry in ports)
    )


def _is_peer(entry: Field, peer: Peer, home: str) -> bool:
    if "ipBlock" in entry or not peer.namespaces:
        return True
    if entry["namespaceSelector"].value is None:
        in_namespace = any(labels.get(keys.NAMESPACE_NAME) == home for labels in peer.namespaces)
    else:
        in_namespace = any(selects(entry["namespaceSelector"], labels, partial=True) for labels in peer.namespaces)
    return in_namespace and selects(entry["podSelector"], peer.labels, partial=True)


def _is_port(entry: Field, port: Port) -> bool:
    first, last = entry["port"].value, entry["endPort"].value
    if (entry["protocol"].text or "TCP") != port.protocol:
        return False
    if type(first) is int:
        return first <= port.number <= (last if type(last) is int else first)
    return first is None or port.name in (None, first)

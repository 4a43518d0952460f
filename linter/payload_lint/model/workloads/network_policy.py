"""What NetworkPolicies let through. Where the files cannot tell, traffic is taken to pass.

A pod is open in a direction until some policy isolates it. From then on, traffic passes if any of the policies that
select the pod has a rule for it.
"""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.workloads.selectors import may_select, selects
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint.release.facts import Release

OTHER_PORT = 7443  # stands for whichever port a hosted cluster gives its API server
Direction = Literal["Ingress", "Egress"]
LabelValues = Mapping[str, Any]


class Peer(NamedTuple):
    """The other end. It is in one of `namespaces`, or in any if there are none. Only some labels are known."""

    namespaces: tuple[LabelValues, ...] = ()
    labels: LabelValues = MappingProxyType({})
    is_on_host: bool = False  # a namespace alone does not take in its pods on the host network


class Port(NamedTuple):
    """The port that traffic goes to. `name` is None if we do not know what the pod there calls it."""

    number: int
    name: str | None = None
    protocol: str = "TCP"


class Traffic(NamedTuple):
    direction: Direction
    peer: Peer
    port: Port


class Verdict(NamedTuple):
    """The policies that let some traffic of a pod through, and the others that apply to it in that direction."""

    openers: list[Manifest]
    closers: list[Manifest]


def judge(policies: Sequence[Manifest], labels: LabelValues, traffic: Traffic) -> Verdict:
    openers = allowing(policies, labels, traffic)
    return Verdict(openers, [p for p in isolating(policies, labels, traffic.direction) if p not in openers])


def to_api_server(release: Release) -> Traffic:
    (server,) = release.entries("api_server")
    namespaces = tuple({keys.NAMESPACE_NAME: name} for name in server["names"])
    return Traffic("Egress", Peer(namespaces), Port(server["port"]))


def isolating(policies: Iterable[Manifest], labels: LabelValues, direction: Direction) -> list[Manifest]:
    """The policies that apply to a pod with these labels, in one direction."""
    return [
        p
        for p in policies
        if p.origin.has_content and direction in _directions(p) and selects(p["spec"]["podSelector"], labels)
    ]


def allowing(policies: Iterable[Manifest], labels: LabelValues, traffic: Traffic) -> list[Manifest]:
    """The policies that let some traffic of such a pod through. One whose content is not known may."""
    return [
        policy
        for policy in policies
        if not policy.origin.has_content
        or (
            traffic.direction in _directions(policy)
            and may_select(policy["spec"]["podSelector"], labels)
            and any(_covers(rule, traffic, policy) for rule in policy["spec"][traffic.direction.lower()])
        )
    ]


def _directions(policy: Manifest) -> list[str]:
    written = policy["spec"]["policyTypes"].texts
    if written:
        return written
    if policy["spec"]["egress"]:
        return ["Ingress", "Egress"]
    return ["Ingress"]


def _covers(rule: Field, traffic: Traffic, policy: Manifest) -> bool:
    """An empty list of peers or of ports stands for all."""
    peers = rule["from" if traffic.direction == "Ingress" else "to"]
    has_peer = not peers or any(_is_peer(entry, traffic.peer, policy.namespace) for entry in peers)
    has_port = not rule["ports"] or any(_is_port(entry, traffic.port) for entry in rule["ports"])
    return has_peer and has_port


def _is_peer(entry: Field, peer: Peer, home: str) -> bool:
    if "ipBlock" in entry or not peer.namespaces:
        return True
    if peer.is_on_host and entry["podSelector"].value is None and "policy-group" not in str(entry.value):
        return False
    if entry["namespaceSelector"].value is None:
        in_namespace = any(labels.get(keys.NAMESPACE_NAME) == home for labels in peer.namespaces)
    else:
        in_namespace = any(may_select(entry["namespaceSelector"], labels, partial=True) for labels in peer.namespaces)
    return in_namespace and may_select(entry["podSelector"], peer.labels, partial=True)


def _is_port(entry: Field, port: Port) -> bool:
    first, last = entry["port"].value, entry["endPort"].value
    if (entry["protocol"].text or "TCP") != port.protocol:
        return False
    if type(first) is not int:
        return first is None or is_unknown(first) or port.name in (None, first)
    if type(last) is int:
        return first <= port.number <= last
    return first == port.number

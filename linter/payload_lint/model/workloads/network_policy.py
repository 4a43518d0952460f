"""What NetworkPolicies let through. Where the files cannot tell, traffic is taken to pass.

A pod is open in a direction until some policy isolates it. From then on, traffic passes if any of the policies that
select the pod has a rule for it.
"""

from collections.abc import Iterable, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.answers import NO, UNKNOWN, YES, Answer, all_of, answer, any_of, equal
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.workloads.selectors import LabelValues, partly_known, selects
from payload_lint.release.facts import Release

DNS_PORT = 53
OTHER_PORT = 7443  # stands for whichever port a hosted cluster gives its API server
Direction = Literal["Ingress", "Egress"]


class Peer(NamedTuple):
    """The other end. It is in one of `namespaces`, or in any if there are none. Only some labels are known."""

    namespaces: tuple[LabelValues, ...] = ()
    labels: LabelValues = MappingProxyType({})
    is_on_host: bool = False  # a namespace alone does not take in its pods on the host network
    has_all_labels: bool = False  # whether its pods have no other labels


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


def to_dns(release: Release) -> Traffic:
    (dns,) = release.entries("platform/dns")
    peer = Peer(tuple({keys.NAMESPACE_NAME: name} for name in dns["names"]), dns["labels"], has_all_labels=True)
    return Traffic("Egress", peer, Port(dns["port"], dns["port_name"], "UDP"))


def rules_meant_for_dns(policy: Manifest, release: Release) -> list[Field]:
    """The egress rules that name a port of DNS, or the namespace of the DNS pods."""
    (dns,) = release.entries("platform/dns")

    def is_meant(rule: Field) -> bool:
        has_port = any(entry["port"].value in (DNS_PORT, dns["port"]) for entry in rule["ports"])
        return has_port or any(at.text in dns["names"] for at in rule["to"].strings())

    return list(filter(is_meant, policy["spec"]["egress"]))


def isolating(policies: Iterable[Manifest], labels: LabelValues, direction: Direction) -> list[Manifest]:
    """The policies that surely apply to a pod with these labels, in one direction."""
    return [policy for policy in policies if policy.origin.has_content and _applies(policy, labels, direction) is YES]


def allowing(policies: Iterable[Manifest], labels: LabelValues, traffic: Traffic) -> list[Manifest]:
    """The policies that may let some traffic of such a pod through."""
    return [policy for policy in policies if not policy.origin.has_content or _may_allow(policy, labels, traffic)]


def _applies(policy: Manifest, labels: LabelValues, direction: Direction) -> Answer:
    spec = policy["spec"]
    if spec["policyTypes"].texts:
        has_direction = spec["policyTypes"].has(direction)
    elif direction == "Egress" and spec["egress"].is_unknown:
        has_direction = UNKNOWN
    else:
        has_direction = answer(direction == "Ingress" or bool(spec["egress"]))
    return all_of([has_direction, selects(spec["podSelector"], labels)])


def _may_allow(policy: Manifest, labels: LabelValues, traffic: Traffic) -> bool:
    if _applies(policy, labels, traffic.direction) is NO:
        return False
    rules = policy["spec"][traffic.direction.lower()]
    return rules.is_open or any(_may_cover(rule, traffic, policy) for rule in rules)


def _may_cover(rule: Field, traffic: Traffic, policy: Manifest) -> bool:
    """An empty list of peers or of ports stands for all."""
    peers, ports = rule["from" if traffic.direction == "Ingress" else "to"], rule["ports"]
    has_peer = not peers or peers.is_open or any(_may_be_peer(entry, traffic.peer, policy.namespace) for entry in peers)
    has_port = not ports or ports.is_open or any(_may_be_port(entry, traffic.port) for entry in ports)
    return has_peer and has_port


def _may_be_peer(entry: Field, peer: Peer, home: str) -> bool:
    if entry.has("ipBlock") is not NO or not peer.namespaces:
        return True
    if peer.is_on_host and entry["podSelector"].value is None and "policy-group" not in str(entry.value):
        return False
    if entry["namespaceSelector"].value is None:
        in_namespace = any_of(equal(labels.get(keys.NAMESPACE_NAME), home) for labels in peer.namespaces)
    else:
        in_namespace = any_of(selects(entry["namespaceSelector"], partly_known(labels)) for labels in peer.namespaces)
    pod_labels = peer.labels if peer.has_all_labels else partly_known(peer.labels)
    return in_namespace is not NO and selects(entry["podSelector"], pod_labels) is not NO


def _may_be_port(entry: Field, port: Port) -> bool:
    first, last = entry["port"], entry["endPort"]
    if equal(entry["protocol"].text or "TCP", port.protocol) is NO:
        return False
    if type(first.value) is not int:
        return first.value is None or port.name is None or first.equals(port.name) is not NO
    if last.is_unknown:
        return first.value <= port.number
    if type(last.value) is int:
        return first.value <= port.number <= last.value
    return first.value == port.number

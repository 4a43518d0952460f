"""What NetworkPolicies let through."""

import pytest

from helpers import manifest_of, obj
from payload_lint.model.workloads.network_policy import Peer, Port, Traffic, allowing, isolating
from samples import policy

POD = {"app": "lamp"}
NAME = "kubernetes.io/metadata.name"
SCRAPE = Traffic("Ingress", Peer(({NAME: "watch"},), {"app": "watcher"}), Port(8443, "web"))


@pytest.mark.parametrize(
    ("spec", "directions"),
    [
        ({}, ["Ingress"]),
        ({"egress": []}, ["Ingress"]),
        ({"egress": [{}]}, ["Ingress", "Egress"]),
        ({"policyTypes": ["Egress"], "ingress": [{}]}, ["Egress"]),
        ({"podSelector": {"matchExpressions": [{"key": "app", "operator": "NotIn", "values": ["lamp"]}]}}, []),
        ({"podSelector": {"matchExpressions": [{"key": "tier", "operator": "DoesNotExist"}]}}, ["Ingress"]),
    ],
)
def test_which_directions_are_isolated(spec, directions):
    policies = [manifest_of(obj("NetworkPolicy", "p", spec=spec))]
    assert [direction for direction in ("Ingress", "Egress") if isolating(policies, POD, direction)] == directions


@pytest.mark.parametrize(
    ("rule", "allowed"),
    [
        ({}, True),
        ({"ports": [{"port": 8443}]}, True),
        ({"ports": [{"port": 8443, "protocol": "UDP"}]}, False),
        ({"ports": [{"protocol": "TCP"}]}, True),
        ({"ports": [{"port": 8000, "endPort": 8443}]}, True),
        ({"ports": [{"port": 8000, "endPort": 8442}]}, False),
        ({"ports": [{"port": "web"}]}, True),
        ({"ports": [{"port": "health"}]}, False),
        ({"from": [{"podSelector": {}}]}, False),
        ({"from": [{"namespaceSelector": {}}]}, True),
        ({"from": [{"namespaceSelector": {"matchLabels": {NAME: "other"}}}]}, False),
        ({"from": [{"namespaceSelector": {"matchLabels": {"label-that-we-do-not-know": "a"}}}]}, True),
        ({"from": [{"namespaceSelector": {}, "podSelector": {"matchLabels": {"app": "other"}}}]}, False),
        ({"from": [{"podSelector": {}}, {"ipBlock": {"cidr": "10.0.0.0/8"}}]}, True),
        ({"from": [{"namespaceSelector": {}}], "ports": [{"port": 1}]}, False),
    ],
)
def test_what_a_rule_lets_through(rule, allowed):
    policies = [
        manifest_of(policy("deny", types=["Ingress"])),
        manifest_of(policy("p", types=["Ingress"], ingress=[rule])),
    ]
    assert allowing(policies, POD, SCRAPE) == policies[1:] * allowed

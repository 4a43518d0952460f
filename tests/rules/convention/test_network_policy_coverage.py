"""The rule `network-policy-coverage`."""

from helpers import BOTH, deployment, namespace, obj
from samples import by_rule, policy, with_operands_alone


def test_no_policy():
    found = by_rule("network-policy-coverage", deployment())
    assert found == ["note network-policy-coverage[absent] openshift-lamp"]


def test_before_policies_were_expected():
    found = by_rule("network-policy-coverage", deployment(), release="4.19")
    assert found == []


def test_a_policy_in_one_profile():
    found = by_rule("network-policy-coverage", policy("deny"))
    assert found == ["note network-policy-coverage[profile] deny"]


def test_a_fixed_api_port_when_hosted():
    found = by_rule(
        "network-policy-coverage", deployment(BOTH), policy("api", BOTH, egress=[{"ports": [{"port": 6443}]}])
    )
    assert found == ["note network-policy-coverage[api-port] lamp-operator"]


def test_any_port():
    found = by_rule("network-policy-coverage", deployment(BOTH), policy("api", BOTH, egress=[{}]))
    assert found == []


def test_a_namespace_with_no_pods_needs_no_policy():
    assert by_rule("network-policy-coverage", release="4.22") == []


def test_an_operands_namespace_needs_a_policy_and_has_no_profiles():
    home, pods = namespace(name="openshift-own"), deployment(namespace="openshift-own")
    assert with_operands_alone("network-policy-coverage", home, pods) == [
        "note network-policy-coverage[absent] openshift-own"
    ]
    guard = obj("NetworkPolicy", "api", namespace="openshift-own", spec={"egress": [{"ports": [{"port": 6443}]}]})
    assert with_operands_alone("network-policy-coverage", home, pods, manifests=[guard]) == []

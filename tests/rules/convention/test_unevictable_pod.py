"""The rule `unevictable-pod`."""

from helpers import deployment, in_component
from samples import by_rule

UNREACHABLE = {"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute"}


def check(toleration):
    return in_component([deployment(pod={"tolerations": [toleration]})], "--select", "unevictable-pod")


def test_no_time_limit():
    found = check(UNREACHABLE)
    assert found == ["note unevictable-pod[no-time-limit] lamp-operator"]


def test_a_time_limit():
    found = check(UNREACHABLE | {"tolerationSeconds": 120})
    assert found == []


def test_every_taint_that_only_keeps_pods_away():
    found = check({"operator": "Exists", "effect": "NoSchedule"})
    assert found == ["note unevictable-pod[cordon] lamp-operator"]


def test_a_cordon_is_tolerated():
    found = by_rule(
        "unevictable-pod",
        deployment(pod={"tolerations": [{"key": "node.kubernetes.io/unschedulable", "operator": "Exists"}]}),
    )
    assert found == ["note unevictable-pod[cordon] lamp-operator"]


def test_a_daemonset_may_tolerate_everything():
    tolerant = deployment(pod={"tolerations": [{"operator": "Exists"}]})
    assert by_rule("unevictable-pod", tolerant) != []
    assert by_rule("unevictable-pod", tolerant | {"kind": "DaemonSet"}) == []


def test_some_namespaces_are_exempt():
    assert (
        by_rule("unevictable-pod", deployment(pod={"tolerations": [UNREACHABLE]}, namespace="openshift-dns-operator"))
        == []
    )

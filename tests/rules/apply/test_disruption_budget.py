"""The rule `disruption-budget`."""

from helpers import deployment, obj
from samples import by_rule

TWO = deployment(spec={"replicas": 2})


def budget(**spec):
    usual = {"selector": {"matchLabels": {"app": "lamp"}}, "unhealthyPodEvictionPolicy": "AlwaysAllow"}
    return obj("PodDisruptionBudget", "lamp", api="policy/v1", spec=usual | spec)


def test_room_for_one_eviction():
    found = by_rule("disruption-budget", TWO, budget(minAvailable=1))
    assert found == []


def test_no_room():
    found = by_rule("disruption-budget", TWO, budget(minAvailable=2))
    assert found == ["note disruption-budget[blocks-drain] lamp"]


def test_unhealthy_pods_are_protected():
    found = by_rule("disruption-budget", TWO, budget(unhealthyPodEvictionPolicy="IfHealthyBudget"))
    assert found == ["note disruption-budget[unhealthy-pods] lamp"]


def test_no_budget():
    found = by_rule("disruption-budget", TWO)
    assert found == ["note disruption-budget[absent] lamp-operator"]


def test_each_way_to_let_no_pod_go():
    assert by_rule("disruption-budget", budget(maxUnavailable=0)) == ["note disruption-budget[blocks-drain] lamp"]
    assert by_rule("disruption-budget", budget(minAvailable="100%")) == ["note disruption-budget[blocks-drain] lamp"]
    assert by_rule("disruption-budget", budget(minAvailable=1)) == []


def test_one_replica_needs_no_budget():
    assert by_rule("disruption-budget", deployment(spec={"replicas": 1})) == []

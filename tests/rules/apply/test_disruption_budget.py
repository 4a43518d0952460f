"""The rule `disruption-budget`."""

import pytest

from helpers import BOTH, deployment, in_payload, obj
from samples import HOSTED_ONLY, broken, by_rule, relabelled, with_operands_alone

TWO = deployment(spec={"replicas": 2})


def budget(**spec):
    usual = {"selector": {"matchLabels": {"app": "lamp"}}, "unhealthyPodEvictionPolicy": "AlwaysAllow"}
    return obj("PodDisruptionBudget", "lamp", api="policy/v1", spec=usual | spec)


def test_room_for_one_eviction():
    found = by_rule("disruption-budget", TWO, budget(minAvailable=1))
    assert found == []


def test_no_room():
    found = by_rule("disruption-budget", TWO, budget(minAvailable=2))
    assert found == ["warning disruption-budget[blocks-drain] lamp"]


def test_unhealthy_pods_are_protected():
    found = by_rule("disruption-budget", TWO, budget(unhealthyPodEvictionPolicy="IfHealthyBudget"))
    assert found == ["note disruption-budget[unhealthy-pods] lamp"]


def test_no_budget():
    found = by_rule("disruption-budget", TWO)
    assert found == ["note disruption-budget[absent] lamp-operator"]


def test_each_way_to_let_no_pod_go():
    assert by_rule("disruption-budget", budget(maxUnavailable=0)) == ["warning disruption-budget[blocks-drain] lamp"]
    assert by_rule("disruption-budget", budget(minAvailable="100%")) == ["warning disruption-budget[blocks-drain] lamp"]
    assert by_rule("disruption-budget", budget(minAvailable=1)) == []


def test_one_replica_needs_no_budget():
    assert by_rule("disruption-budget", deployment(spec={"replicas": 1})) == []


BLOCKS = ["warning disruption-budget[blocks-drain] lamp"]


def test_only_the_warnings_are_on_by_default():
    found = in_payload([TWO, budget(minAvailable=2, unhealthyPodEvictionPolicy=None)])
    assert [line for line in found if "disruption-budget" in line] == BLOCKS


@pytest.mark.parametrize(("least", "found"), [("51%", BLOCKS), ("50%", []), (3, BLOCKS)])
def test_a_percentage_is_rounded_up(least, found):
    assert by_rule("disruption-budget", TWO, budget(minAvailable=least)) == found


def test_the_pods_of_all_its_workloads_count():
    stateful = deployment(name="other") | {"kind": "StatefulSet"}
    assert by_rule("disruption-budget", stateful, budget(minAvailable=1)) == BLOCKS
    assert by_rule("disruption-budget", stateful, deployment(), budget(minAvailable=1)) == []
    assert by_rule("disruption-budget", stateful | {"kind": "DaemonSet"}, TWO, budget(minAvailable=2)) == []


def test_a_budget_that_holds_no_pod():
    assert by_rule("disruption-budget", deployment(spec={"replicas": 0}), budget(minAvailable=1)) == []
    assert by_rule("disruption-budget", deployment(), budget(minAvailable=1, selector=None)) == []
    assert by_rule("disruption-budget", deployment(HOSTED_ONLY), budget(minAvailable=1)) == []


def test_an_operator_fills_in_the_replicas_of_an_operand():
    assert with_operands_alone("disruption-budget", deployment(), budget(minAvailable=1)) == []
    assert with_operands_alone("disruption-budget", TWO, budget(minAvailable=2)) == BLOCKS
    assert (
        with_operands_alone(
            "disruption-budget", relabelled(deployment(spec={"replicas": 2}), app="${APP}"), budget(minAvailable=2)
        )
        == []
    )


def test_two_budgets_for_one_pod():
    first, second = budget(maxUnavailable=1), budget(maxUnavailable=1, selector={})
    assert with_operands_alone("disruption-budget", TWO, first, second) == []
    second["metadata"]["name"] = "all"
    assert by_rule("disruption-budget", TWO, first, second) == ["warning disruption-budget[two-budgets] all"]


def test_a_budget_may_lie_in_a_file_that_does_not_load():
    assert by_rule("disruption-budget", TWO, broken("PodDisruptionBudget")) == []


def test_a_release_without_the_field_for_unhealthy_pods():
    assert by_rule("disruption-budget", budget(unhealthyPodEvictionPolicy=None), release="4.10") == []


def test_two_budgets_for_different_clusters():
    other = budget(maxUnavailable=1)
    other["metadata"] = obj("PodDisruptionBudget", "hosted", HOSTED_ONLY)["metadata"]
    assert by_rule("disruption-budget", deployment(BOTH), budget(maxUnavailable=1), other) == []


@pytest.mark.parametrize("home", ["${NAMESPACE}", ""])
def test_an_operand_may_be_in_the_namespace_of_its_budget(home):
    anywhere = budget(maxUnavailable=1)
    anywhere["metadata"]["namespace"] = home
    assert with_operands_alone("disruption-budget", TWO, anywhere) == []
    assert (
        with_operands_alone("disruption-budget", TWO | {"metadata": anywhere["metadata"]}, budget(minAvailable=2)) == []
    )


def test_a_budget_whose_selector_is_unknown_may_cover_it():
    assert with_operands_alone("disruption-budget", TWO, budget(selector={"matchLabels": {"app": "${APP}"}})) == []

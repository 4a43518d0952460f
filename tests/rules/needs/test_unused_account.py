"""The rule `unused-account`."""

from helpers import FEATURE_SET, deployment, obj
from samples import AS_DEFAULT, AS_LAMP, PREVIEW, account, by_rule, with_operands_alone


def test_a_pod_that_names_no_account():
    assert by_rule("unused-account", account(), deployment(name="lamp")) == ["warning unused-account[namesake] lamp"]


def test_one_that_asks_for_the_default():
    assert by_rule("unused-account", account(), deployment(name="lamp", pod=AS_DEFAULT)) == []
    assert by_rule("unused-account", account(), deployment(name="lamp", pod={"serviceAccount": "default"})) == []


def test_the_account_is_for_another_pod():
    assert by_rule("unused-account", account(), deployment(name="lamp"), deployment(pod=AS_LAMP)) == []


def test_or_for_other_clusters():
    assert by_rule("unused-account", account(PREVIEW), deployment({FEATURE_SET: "Default"}, name="lamp")) == []


def test_a_workload_that_has_an_account_hides_no_later_one():
    assert (
        len(by_rule("unused-account", deployment(name="first", pod=AS_DEFAULT), deployment(name="lamp"), account()))
        == 1
    )
    assert with_operands_alone("unused-account", deployment(name=""), account(name="")) == []


def test_a_workload_whose_pod_the_operator_builds():
    assert with_operands_alone("unused-account", obj("Deployment", "lamp", spec={}), account()) == []

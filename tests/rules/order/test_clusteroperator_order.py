"""The rule `clusteroperator-order`."""

from helpers import binding, deployment, in_payload
from samples import AS_LAMP, STATUS, account


def test_an_account_after_its_workload():
    found = in_payload([deployment(pod=AS_LAMP), account(), STATUS])
    assert found == []


def test_an_account_after_the_status():
    found = in_payload([deployment(pod=AS_LAMP), STATUS, account()])
    assert found == ["error clusteroperator-order[install] lamp"]


def test_a_binding_after_the_status():
    found = in_payload([account(), deployment(pod=AS_LAMP), STATUS, binding()])
    assert found == ["error clusteroperator-order[install] lamp"]

"""The rule `clusteroperator-order`."""

from helpers import binding, coded, deployment, in_payload, namespace, write_payload
from samples import AS_LAMP, STATUS, account

ORDER = ("--select", "order")


def test_an_account_after_its_workload():
    found = in_payload([deployment(pod=AS_LAMP), account(), STATUS], "4.20", *ORDER)
    assert found == []


def test_an_account_after_the_status():
    found = in_payload([deployment(pod=AS_LAMP), STATUS, account()], "4.20", *ORDER)
    assert found == ["error clusteroperator-order[install] lamp"]


def test_a_binding_after_the_status():
    found = in_payload([account(), deployment(pod=AS_LAMP), STATUS, binding()], "4.20", *ORDER)
    assert found == ["error clusteroperator-order[install] lamp"]


def test_an_unnumbered_file_after_the_status():
    found = coded(
        write_payload(
            "p", {"0000_50_lamp_1.yaml": [namespace(), deployment(), STATUS], "0000_50_lamp_extra.yaml": account()}
        ),
        *ORDER,
    )
    assert found == ["warning clusteroperator-order[late-files] lamp"]


def test_a_new_account_at_a_later_level():
    files = {"0000_50_lamp_1.yaml": [namespace(), deployment(pod=AS_LAMP), STATUS], "0000_90_lamp_1.yaml": account()}
    previous = write_payload("old", [namespace()], "4.19")
    assert coded(write_payload("p", files), "--previous", previous, *ORDER) == [
        "error clusteroperator-order[update] lamp"
    ]

"""The rule `delete-order`."""

from helpers import GONE, binding, crd, deployment, in_payload, in_update, obj
from samples import AS_DEFAULT, AS_LAMP, account, chained, lamp, operator


def test_rights_go_before_the_pod():
    found = in_update(
        [account(), binding(), deployment(pod=AS_LAMP)],
        [account(), obj("RoleBinding", "lamp", GONE), deployment(pod=AS_DEFAULT)],
    )
    assert found == ["warning delete-order[grant-before-pod] lamp"]


def test_rights_go_after_the_pod():
    found = in_update(
        [account(), binding(), deployment(pod=AS_LAMP)],
        [account(), deployment(pod=AS_DEFAULT), obj("RoleBinding", "lamp", GONE)],
    )
    assert found == []


def test_an_operator_goes_with_an_object_that_has_a_finalizer():
    operand = lamp(GONE)
    operand["metadata"]["finalizers"] = ["lamp.example.com/off"]
    assert in_payload([crd(), operand, deployment(GONE)]) == ["warning delete-order[finalizer] lamp-operator"]


ON_HOST = {"hostNetwork": True}


def test_an_old_operator_after_the_status():
    found = chained(last=operator(GONE, name="old-operator"))
    assert found == ["warning delete-order[old-operator] old-operator"]


def test_an_old_operator_before_it():
    found = chained(operator(GONE, name="old-operator"))
    assert found == []


def test_an_old_operand_after_it():
    found = chained(last=operator(GONE, name="webhook"))
    assert found == []


def test_a_deployment_after_a_replacement_on_the_host_network():
    found = in_payload([deployment(pod=ON_HOST), deployment(GONE, name="lamp")], "4.20", "--select", "deletion")
    assert found == ["warning delete-order[after-replacement] lamp"]

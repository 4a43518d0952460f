"""The rule `delete-order`."""

from helpers import GONE, binding, crd, deployment, in_payload, in_update, obj
from samples import AS_DEFAULT, AS_LAMP, account, lamp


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

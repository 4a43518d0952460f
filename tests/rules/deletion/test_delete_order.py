"""The rule `delete-order`."""

from helpers import GONE, binding, deployment, in_update, obj
from samples import AS_DEFAULT, AS_LAMP, account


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

"""The rule `delete-conflict`."""

from helpers import BOTH, GONE, cluster_operator, in_payload, namespace, obj
from samples import NO_PROFILE, account


def test_a_deleted_clusteroperator():
    found = in_payload([cluster_operator(GONE, "4.20.0")])
    assert found == ["error delete-conflict[clusteroperator] lamp"]


def test_colliding_tombstones():
    found = in_payload([obj("Role", "r", GONE), obj("Role", "r", GONE, api="authorization.openshift.io/v1")])
    assert found == ["error delete-conflict[same-name] r"]


def test_deleted_in_one_profile_only():
    found = in_payload([account(), account(GONE | NO_PROFILE | BOTH)])
    assert found == []


def test_a_live_object_in_a_deleted_namespace():
    found = in_payload([account(namespace="old"), namespace(GONE, "old")])
    assert found == ["error delete-conflict[namespace] old"]

"""The rule `delete-conflict`."""

from helpers import BOTH, GONE, cluster_operator, in_payload, namespace, obj
from samples import HOSTED_ONLY, NO_PROFILE, PREVIEW, account, by_rule, lamp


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


def test_a_variant_for_other_clusters_hides_no_other():
    assert by_rule("delete-conflict", account(GONE), account(HOSTED_ONLY), account(PREVIEW)) == [
        "warning delete-conflict[created-too] lamp"
    ]


def test_tombstones_collide_only_across_groups_and_on_one_cluster():
    assert by_rule("delete-conflict", lamp(GONE), lamp(GONE)) == []
    assert by_rule("delete-conflict", lamp(GONE), lamp(GONE | HOSTED_ONLY, api="other.example.com/v1")) == []

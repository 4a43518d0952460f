"""The rule `unlisted-object`."""

from helpers import RBAC, cluster_operator, obj
from samples import STATUS, by_rule, role


def test_a_role_that_is_not_listed():
    found = by_rule("unlisted-object", STATUS, role())
    assert found == ["note unlisted-object[cluster-rbac] lamp"]


def test_a_namespaced_role():
    found = by_rule("unlisted-object", STATUS, obj("Role", "lamp"))
    assert found == []


def test_a_resource_with_no_name_lists_all_of_its_kind():
    status = cluster_operator(version="4.20.0")
    status["status"]["relatedObjects"].append({"group": RBAC, "resource": "clusterroles", "name": ""})
    assert by_rule("unlisted-object", status, role()) == []

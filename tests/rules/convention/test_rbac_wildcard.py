"""The rule `rbac-wildcard`."""

from helpers import obj
from samples import by_rule, cluster_binding, role


def test_everything():
    found = by_rule(
        "rbac-wildcard", obj("ClusterRole", "lamp", rules=[{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}])
    )
    assert found == [
        "note rbac-wildcard[groups] lamp",
        "note rbac-wildcard[resources] lamp",
        "note rbac-wildcard[verbs] lamp",
    ]


def test_cluster_admin():
    found = by_rule("rbac-wildcard", cluster_binding(role="cluster-admin"))
    assert found == ["note rbac-wildcard[cluster-admin] lamp"]


def test_named_grants():
    found = by_rule("rbac-wildcard", role(([""], ["pods"])), cluster_binding())
    assert found == []


def test_a_group_may_be_cluster_admin():
    assert (
        by_rule("rbac-wildcard", cluster_binding(role="cluster-admin", subject={"kind": "Group", "name": "admins"}))
        == []
    )

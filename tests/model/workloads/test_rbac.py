"""Who may do what."""

import pytest

from helpers import GONE, NS, binding, manifest_of, obj
from payload_lint import Identity, Release
from payload_lint.model.workloads.rbac import Rbac, Request
from samples import WRITES_STATUS, cluster_binding

ACCOUNT = Identity("", "ServiceAccount", NS, "lamp")
WRITE = Request("update", "config.openshift.io", "clusteroperators/status", "lamp")


def grants(*bodies, request=WRITE):
    found = Rbac(map(manifest_of, bodies), Release("4.20")).grants(ACCOUNT, request)
    return [[manifest.name for manifest in grant[1:]] for grant in found]


def granting(name="lamp", labels=None, **changes):
    return obj("ClusterRole", name, labels=labels, rules=[WRITES_STATUS | changes])


@pytest.mark.parametrize(
    ("changes", "allowed"),
    [
        ({"resources": ["*"], "verbs": ["*"], "apiGroups": ["*"]}, True),
        ({"resources": ["*/status"]}, True),
        ({"resources": ["clusteroperators/*"]}, False),
        ({"resources": ["clusteroperators"]}, False),
        ({"apiGroups": [""]}, False),
        ({"resourceNames": ["lamp"]}, True),
        ({"resourceNames": ["*"]}, False),
    ],
)
def test_rules(changes, allowed):
    assert bool(grants(granting(**changes), cluster_binding())) == allowed


@pytest.mark.parametrize(
    ("kind", "name", "allowed"),
    [
        ("User", f"system:serviceaccount:{NS}:lamp", True),
        ("User", "lamp", False),
        ("Group", f"system:serviceaccounts:{NS}", True),
        ("Group", "system:serviceaccounts:default", False),
        ("Group", "system:authenticated", True),
        ("ServiceAccount", "lamp", False),
    ],
)
def test_subjects(kind, name, allowed):
    assert bool(grants(granting(), cluster_binding(subject={"kind": kind, "name": name}))) == allowed


def test_a_role_binding_holds_in_its_namespace_only():
    bodies = (granting(), binding(role="lamp"))
    assert [bool(grants(*bodies, request=WRITE._replace(namespace=name))) for name in ("", NS, "default")] == [
        False,
        True,
        False,
    ]


def test_aggregation_replaces_rules_and_nests_and_may_loop():
    def collecting(name, own, wanted):
        return granting(name, {"layer": own}) | {
            "aggregationRule": {"clusterRoleSelectors": [{"matchLabels": {"layer": wanted}}]}
        }

    roles = [collecting("lamp", "b", "a"), collecting("middle", "a", "b"), cluster_binding()]
    assert grants(*roles) == []
    assert grants(*roles, granting("leaf", {"layer": "b"})) == [["lamp", "middle", "leaf"]]


def test_an_unknown_role_may_grant_anything_but_a_deleted_one_nothing():
    assert grants(cluster_binding()) == [[]]
    assert grants(cluster_binding(), obj("ClusterRole", "lamp", GONE)) == []
    assert grants(cluster_binding(subject={"kind": "Group", "name": "system:authenticated"})) == []


def test_a_tombstone_grants_nothing():
    assert grants(granting(), cluster_binding(GONE)) == []


def test_only_live_cluster_roles_are_aggregated():
    selecting = obj("ClusterRole", "lamp", aggregationRule={"clusterRoleSelectors": [{"matchLabels": {"a": "b"}}]})
    for part in (obj("ClusterRole", "part", GONE), obj("Role", "part")):
        part["metadata"]["labels"], part["rules"] = {"a": "b"}, [WRITES_STATUS]
        assert grants(selecting, part, cluster_binding()) == []
    parts = [granting("first", {"a": "b"}, verbs=["get"]), granting("second", {"a": "b"})]
    assert grants(selecting, *parts, cluster_binding()) == [["lamp", "second"]]


def test_a_subject_with_no_namespace_is_in_that_of_a_role_binding_only():
    bare = cluster_binding(subject={"kind": "ServiceAccount", "name": "lamp"})
    bare["metadata"]["namespace"] = NS
    assert grants(granting(), bare) == []
    assert grants(granting(), binding(role="lamp", namespace="other"), request=WRITE._replace(namespace="other")) == [
        ["lamp"]
    ]

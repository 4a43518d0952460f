"""What `diff` says of new rights."""

import json

import pytest

from helpers import NS, binding, cli, namespace, obj, write_payload
from samples import cluster_binding, policy, role

EVERYTHING = obj("ClusterRole", "lamp", rules=[{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}])
READER = role(([""], ["secrets"]))
EVERYONE = {"kind": "Group", "name": "system:authenticated"}


def changes(old, new):
    sides = [write_payload(name, [namespace(), *some]) for name, some in (("old", old), ("new", new))]
    return json.loads(cli("diff", *sides, "--format", "json").out)["changes"]


def test_a_new_role_and_its_binding_name_their_rights():
    assert [change["grants"] for change in changes([], [READER, cluster_binding()])] == [
        "get on secrets",
        f"the ClusterRole lamp to ServiceAccount {NS}/lamp",
    ]
    assert "grants get on secrets" in cli("diff", "old", "new").out


def test_a_binding_of_an_old_role_says_what_it_allows():
    (change,) = changes([READER], [READER, binding(role="lamp")])
    assert change["grants"].endswith("which allows get on secrets")


def test_only_the_new_subjects_of_a_binding_are_named():
    before = cluster_binding(role="view")
    (change,) = changes([before], [before | {"subjects": [*before["subjects"], EVERYONE]}])
    assert change["grants"] == "the ClusterRole view to Group system:authenticated"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([], [cluster_binding(role="cluster-admin")]),
        ([], [EVERYTHING, cluster_binding()]),
        ([cluster_binding(role="cluster-admin")], [cluster_binding(role="cluster-admin", subject=EVERYONE)]),
        ([READER, cluster_binding()], [EVERYTHING, cluster_binding()]),
    ],
)
def test_a_new_cluster_admin_ranks_above_what_restricts(old, new):
    first, *others = changes(old, [*new, policy("deny"), obj("ResourceQuota", "quota")])
    assert first["risk"] == "it grants every right on the cluster"
    assert [change["risk"] for change in others[:2]] == ["it restricts other objects"] * 2


def test_an_administrator_of_one_namespace_or_an_old_one_is_no_such_risk():
    old = cluster_binding(role="cluster-admin")
    relabelled = old | {"metadata": old["metadata"] | {"labels": {"app": "lamp"}}}
    assert [change["risk"] for change in changes([old], [relabelled, binding(role="cluster-admin")])] == [None, None]

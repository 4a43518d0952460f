"""The rule `operator-rbac`."""

from helpers import binding, obj
from samples import PREVIEW, WRITES_STATUS, account, chained, cluster_binding, operator


def granting(**changes):
    return obj("ClusterRole", "lamp", rules=[WRITES_STATUS | changes])


def test_no_binding():
    found = chained(binding=None)
    assert found == ["error operator-rbac[write] lamp-operator"]


def test_a_binding_for_previews_only():
    found = chained(binding=cluster_binding(PREVIEW))
    assert found == ["error operator-rbac[write] lamp-operator"]


def test_a_binding_within_one_namespace():
    found = chained(binding=binding(role="lamp"))
    assert found == ["error operator-rbac[write] lamp-operator"]


def test_a_role_for_another_clusteroperator():
    found = chained(role=granting(resourceNames=["shade"]))
    assert found == ["error operator-rbac[write] lamp-operator"]


def test_a_role_that_only_writes():
    found = chained(role=granting(verbs=["patch"]))
    assert found == ["warning operator-rbac[read] lamp-operator"]


def test_a_built_in_role_that_only_reads():
    found = chained(binding=cluster_binding(role="view"))
    assert found == ["error operator-rbac[write] lamp-operator"]


def test_a_built_in_role_that_may_do_anything():
    found = chained(binding=cluster_binding(role="cluster-admin"))
    assert found == []


def test_an_unknown_role_may_grant_it():
    found = chained(role=None)
    assert found == ["warning dangling-reference[absent] lamp"]


def test_no_token():
    found = chained(account=account(automountServiceAccountToken=False))
    assert found == ["warning operator-rbac[no-token] lamp"]


def test_a_pod_that_asks_for_its_token():
    found = chained(
        account=account(automountServiceAccountToken=False),
        operator=operator(pod={"automountServiceAccountToken": True}),
    )
    assert found == []

"""The rule `operator-rbac`."""

from helpers import binding, findings, obj
from samples import (
    PREVIEW,
    WRITES_STATUS,
    account,
    chained,
    chained_alone,
    cluster_binding,
    in_component_alone,
    operator,
    working,
)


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


def test_an_aggregation_rule_that_wipes_the_grant_is_named():
    aggregation = {"clusterRoleSelectors": [{"matchLabels": {"a": "b"}}]}
    chained(role=obj("ClusterRole", "lamp", rules=[WRITES_STATUS], aggregationRule=aggregation))
    assert all("aggregationRule" in finding["message"] for finding in findings("p", "--select", "operator-rbac"))
    assert findings("p", "--select", "operator-rbac")


def test_only_a_token_for_the_api_server_makes_up_for_the_usual_one():
    def mounting_token(source):
        volume = {"name": "v", "projected": {"sources": [source]}}
        return operator(pod={"automountServiceAccountToken": False, "volumes": [volume]})

    assert chained_alone("operator-rbac", operator=mounting_token({"serviceAccountToken": {"path": "token"}})) == []
    assert chained_alone(
        "operator-rbac", operator=mounting_token({"serviceAccountToken": {"path": "token", "audience": "cloud"}})
    ) == ["warning operator-rbac[no-token] lamp-operator"]
    assert chained_alone("operator-rbac", operator=mounting_token({"configMap": {"name": "kube-root-ca.crt"}})) == [
        "warning operator-rbac[no-token] lamp-operator"
    ]


def test_a_components_own_grant_that_misses_some_clusters_is_proof():
    assert in_component_alone("operator-rbac", *working(binding=cluster_binding(PREVIEW))) == [
        "error operator-rbac[write] lamp-operator"
    ]


def test_an_aggregation_rule_is_blamed_only_if_it_wipes_the_grant():
    aggregated = obj(
        "ClusterRole", "lamp", rules=[], aggregationRule={"clusterRoleSelectors": [{"matchLabels": {"a": "b"}}]}
    )
    assert chained_alone("operator-rbac", role=aggregated) == ["error operator-rbac[write] lamp-operator"]
    assert findings("p", "--select", "operator-rbac")[0]["message"].startswith("no binding")
    assert chained_alone("operator-rbac", binding=binding(role="lamp")) == ["error operator-rbac[write] lamp-operator"]
    assert findings("p", "--select", "operator-rbac")[0]["message"].startswith("no binding")

"""The rule `missing-rights`."""

import pytest

from helpers import deployment, namespace, obj
from samples import (
    AS_LAMP,
    PREVIEW,
    WEB,
    account,
    broken,
    by_rule,
    cluster_binding,
    in_component_alone,
    monitor,
    policy,
    service,
    with_operands_alone,
)

FLAGS = ["--secure-listen-address=:8443", "--upstream=http://127.0.0.1:8080/"]
REVIEWS = ["warning missing-rights[reviews] lamp-operator"]


def proxy(*more, **container):
    return deployment(pod=AS_LAMP, container=WEB | (container or {"args": [*FLAGS, *more]}))


def creating(*resources):
    return [
        obj("ClusterRole", "lamp", rules=[{"apiGroups": ["*"], "resources": resources, "verbs": ["create"]}]),
        cluster_binding(),
    ]


@pytest.mark.parametrize(
    "workload",
    [
        proxy(),
        proxy(command=["bash", "-c", "exec /usr/bin/proxy \\\n  --secure-listen-address :1 \\\n  --upstream x"]),
        proxy(args=['--openshift-delegate-urls={"/": {}}']),
    ],
)
def test_a_proxy_however_it_is_started(workload):
    assert by_rule("missing-rights", workload) == REVIEWS
    assert by_rule("missing-rights", workload, *creating("tokenreviews", "subjectaccessreviews")) == []
    assert by_rule("missing-rights", workload, cluster_binding(role="system:auth-delegator")) == []


def test_a_grant_that_does_not_reach_the_proxy():
    delegating = cluster_binding(role="system:auth-delegator")
    assert (
        by_rule(
            "missing-rights", proxy(), obj("RoleBinding", "lamp") | {k: delegating[k] for k in ("roleRef", "subjects")}
        )
        == REVIEWS
    )
    assert by_rule("missing-rights", proxy(), cluster_binding(PREVIEW, "system:auth-delegator")) == REVIEWS


@pytest.mark.parametrize("flag", ["--kubeconfig=/a", "--client-ca-file=/a"])
def test_a_proxy_that_can_do_without(flag):
    assert by_rule("missing-rights", proxy(flag)) == []


def test_a_program_with_an_upstream_is_no_proxy():
    assert by_rule("missing-rights", proxy(args=FLAGS[1:])) == []


def test_prometheus_and_static_rules_need_no_access_review():
    assert by_rule("missing-rights", proxy(), *creating("tokenreviews")) == REVIEWS
    assert by_rule("missing-rights", proxy(), *creating("tokenreviews"), service(), monitor()) == []
    assert by_rule("missing-rights", proxy("--config-file=/a"), *creating("tokenreviews")) == []
    assert with_operands_alone("missing-rights", proxy(), *creating("tokenreviews")) == []


def test_the_proxy_of_an_operand():
    assert with_operands_alone("missing-rights", proxy(), *creating("pods")) == REVIEWS
    assert with_operands_alone("missing-rights", proxy()) == []
    assert with_operands_alone("missing-rights", proxy("${MORE}"), *creating("pods")) == []


def test_rights_that_cannot_be_read():
    assert by_rule("missing-rights", proxy(), broken("ClusterRoleBinding")) == []
    assert in_component_alone("missing-rights", proxy(), cluster_binding(role="cluster-monitoring-operator")) == []


def beside_operator(operand, *manifests):
    return with_operands_alone(
        "missing-rights", operand, manifests=[namespace(), account(), deployment(pod=AS_LAMP), *manifests]
    )


def test_an_operand_that_no_account_may_create():
    assert beside_operator(policy("open"), *creating("configmaps")) == ["warning missing-rights[operand] open"]
    assert beside_operator(policy("open"), *creating("networkpolicies")) == []


@pytest.mark.parametrize(("home", "count"), [("openshift-lamp", 0), ("${NAMESPACE}", 0), ("", 0), ("default", 1)])
def test_the_right_is_for_one_namespace(home, count):
    role, binding = creating("configmaps")
    local = obj("RoleBinding", "lamp", roleRef=binding["roleRef"], subjects=binding["subjects"])
    assert len(beside_operator(obj("ConfigMap", "bulb", namespace=home), role, local)) == count


def test_operands_that_nobody_here_creates():
    assert beside_operator(obj("Pod", "static"), *creating("configmaps")) == []
    assert beside_operator(obj("Settings", "file", api="lamp.example.com/v1"), *creating("configmaps")) == []
    assert beside_operator(policy("open"), policy("open"), *creating("configmaps")) == []


def test_the_operators_rights_lie_elsewhere():
    assert beside_operator(policy("open")) == []


def test_a_program_that_only_listens_is_no_proxy():
    assert by_rule("missing-rights", proxy(args=FLAGS[:1])) == []


def test_hypershift_gives_the_rights_on_the_management_cluster():
    hosted = deployment(pod=AS_LAMP | {"priorityClassName": "hypershift-control-plane"}, container={"args": FLAGS})
    assert with_operands_alone("missing-rights", hosted, *creating("pods")) == []


@pytest.mark.parametrize(("verbs", "count"), [(["delete"], 0), (["update", "delete"], 1)])
def test_an_operand_that_is_only_there_to_be_removed(verbs, count):
    rights = {"apiGroups": [""], "resources": ["configmaps"], "resourceNames": ["old"], "verbs": verbs}
    found = beside_operator(obj("ConfigMap", "old"), obj("ClusterRole", "lamp", rules=[rights]), cluster_binding())
    assert len(found) == count

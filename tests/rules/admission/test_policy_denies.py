"""The rule `policy-denies`."""

import pytest

from helpers import CREATE_ONLY, GONE, NS, RBAC, crd, findings, in_update, namespace, obj
from samples import (
    PREVIEW,
    STATUS,
    admission_policy,
    broken,
    by_rule,
    in_update_alone,
    lamp,
    matching,
    policy_binding,
    role,
    said,
)

SETTINGS = obj("ConfigMap", "settings", labels={"app": "lamp"}, data={"a": "b"})
DENIED = ["error policy-denies[write] settings"]
NAMED = {"kubernetes.io/metadata.name": NS}
LAMPS = {"apiVersion": "lamp.example.com/v1", "kind": "Lamp"}
SECRETS = {"apiVersion": "v1", "kind": "Secret"}
LIMITS = {"name": "limits", "namespace": NS, "parameterNotFoundAction": "Deny"}


def judged(policy, binding=None, *more):
    return by_rule("policy-denies", policy, binding or policy_binding(), SETTINGS, *more)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("object.data.a == 'b' && oldObject == null", []),
        ("object.data.a == 'c'", DENIED),
        ("request.userInfo.username == 'system:admin'", DENIED),
        ("request.userInfo.username.startsWith('system:serviceaccount:openshift-cluster-version:')", []),
        ("request.operation != 'CREATE' || request.namespace == 'other'", DENIED),
        ("authorizer.requestResource.check('get').allowed()", []),
        ("has(object.metadata.ownerReferences)", []),
        ("object.immutable == true", DENIED),
        ("object.data.a > 1", []),
        ("variables.name != 'settings'", DENIED),
    ],
)
def test_what_an_expression_says(expression, expected):
    assert judged(admission_policy(expression, variables=[{"name": "name", "expression": "request.name"}])) == expected


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ({"resourceRules": [matching("*", apiGroups=["*"], apiVersions=["*"], scope="Namespaced")]}, DENIED),
        ({"resourceRules": [matching("secrets")]}, []),
        ({"resourceRules": [matching("configmaps/status")]}, []),
        ({"resourceRules": [matching(operations=["UPDATE"])]}, []),
        ({"resourceRules": [matching(apiGroups=["apps"])]}, []),
        ({"resourceRules": [matching(scope="Cluster")]}, []),
        ({"resourceRules": [matching(resourceNames=["settings"])]}, DENIED),
        ({"resourceRules": [matching(resourceNames=["other"])]}, []),
        ({"excludeResourceRules": [matching()]}, []),
        ({"objectSelector": {"matchLabels": {"app": "lamp"}}}, DENIED),
        ({"objectSelector": {"matchLabels": {"app": "shade"}}}, []),
        ({"namespaceSelector": {"matchLabels": NAMED}}, DENIED),
        ({"namespaceSelector": {"matchLabels": {"a": "b"}}}, []),
    ],
)
def test_what_the_policy_or_the_binding_matches(limit, expected):
    assert judged(admission_policy("false", constraints=limit)) == expected
    assert judged(admission_policy("false"), policy_binding(matchResources=limit)) == expected


def test_a_policy_that_does_not_deny_here():
    for condition in ("false", "authorizer.path('/').check('get').allowed()"):
        assert judged(admission_policy("false", matchConditions=[{"name": "a", "expression": condition}])) == []
    assert judged(admission_policy("false"), policy_binding(validationActions=["Warn"])) == []
    lenient = policy_binding(paramRef=LIMITS | {"parameterNotFoundAction": "Allow"})
    assert judged(admission_policy("false", paramKind=SECRETS), lenient) == []


def test_one_that_may_come_after_the_write_is_not_proven():
    found = by_rule("policy-denies", SETTINGS, admission_policy("false"), policy_binding())
    assert found == ["warning policy-denies[write] settings"]


@pytest.mark.parametrize(
    ("operation", "new", "expression"),
    [
        ("DELETE", obj("ConfigMap", "settings", GONE), "oldObject.data.a != 'b'"),
        ("UPDATE", SETTINGS | {"data": {"a": "c"}}, "object.data == oldObject.data"),
    ],
)
def test_a_policy_that_clusters_already_have_denies_an_update(operation, new, expression):
    guards = [admission_policy(expression, constraints={"resourceRules": [matching(operations=[operation])]})]
    guards.append(policy_binding())
    assert DENIED[0] in in_update([SETTINGS, *guards], [new, *guards])
    assert {f["blocks"] for f in findings("new", "--previous", "old", "--select", "policy-denies")} == {"updates"}
    assert DENIED[0] not in in_update([SETTINGS, *guards], [SETTINGS, *guards])


def test_a_parameter_that_some_clusters_lack():
    guards = admission_policy(paramKind=SECRETS), policy_binding(paramRef=LIMITS)
    assert judged(*guards, obj("Secret", "limits", PREVIEW)) == ["warning policy-denies[parameter] guard"]
    assert judged(*guards, obj("Secret", "limits")) == judged(*guards) == []


def test_or_its_kind():
    assert judged(admission_policy(paramKind=LAMPS), None, crd(PREVIEW)) == [
        "warning policy-denies[parameter-kind] guard"
    ]
    assert judged(admission_policy(paramKind=LAMPS, failurePolicy="Ignore"), None, crd(PREVIEW)) == []
    assert judged(admission_policy(paramKind=LAMPS), None, crd()) == []


def test_a_parameter_that_comes_after_a_write_is_a_deadlock():
    guards, limits = [admission_policy(paramKind=SECRETS), policy_binding(paramRef=LIMITS)], obj("Secret", "limits")
    assert by_rule("dependency-order", *guards, SETTINGS, limits) == ["error dependency-order[install] guard"]
    assert by_rule("dependency-order", *guards, limits, SETTINGS) == []


def test_a_binding_that_allows_a_missing_parameter_checks_nothing_without_it():
    policy = admission_policy("false", paramKind=SECRETS)
    assert judged(policy, policy_binding(paramRef=LIMITS | {"parameterNotFoundAction": "Allow"})) == []
    assert judged(policy, policy_binding(paramRef=LIMITS)) == DENIED


def test_the_policys_own_message_is_given():
    assert judged(admission_policy(validations=[{"expression": "false", "message": "not here"}])) == DENIED
    assert said(
        "policy-denies",
    )[0].endswith("not here")


def test_a_parameters_kind_may_be_in_a_file_that_does_not_load():
    policy, bound = admission_policy(paramKind=LAMPS), policy_binding(paramRef=LIMITS)
    assert judged(policy, bound) == ["warning policy-denies[parameter-kind] guard"]
    assert judged(policy, bound, broken("CustomResourceDefinition", "Lamp")) == []


def test_the_cvo_never_writes_a_policys_own_kinds_or_a_status_through_it():
    for group, resource in (("admissionregistration.k8s.io", "*"), ("config.openshift.io", "clusteroperators")):
        policy = admission_policy("false", constraints={"resourceRules": [matching(resource, apiGroups=[group])]})
        assert judged(policy, None, STATUS, lamp()) == []


def test_a_tombstone_is_denied_for_all_we_know_of_the_object():
    policy = admission_policy("false", constraints={"resourceRules": [matching("secrets")]})
    assert judged(policy, None, obj("Secret", "old", GONE)) == ["warning policy-denies[write] old"]
    policy["spec"]["matchConstraints"]["objectSelector"] = {"matchLabels": {"a": "b"}}
    assert judged(policy, None, obj("Secret", "old", GONE)) == []


def test_a_namespace_selector_passes_what_has_no_namespace_and_not_an_unknown_one():
    elsewhere = {"namespaceSelector": {"matchLabels": {"a": "b"}}}
    roles = {"resourceRules": [matching("clusterroles", apiGroups=[RBAC])]}
    assert judged(admission_policy("false", constraints=elsewhere | roles), None, role()) == [
        "error policy-denies[write] lamp"
    ]
    assert (
        judged(admission_policy("false", constraints=elsewhere), None, obj("ConfigMap", "b", namespace="unknown")) == []
    )


def test_a_create_only_object_is_never_updated():
    policy = [
        admission_policy("false", constraints={"resourceRules": [matching(operations=["UPDATE"])]}),
        policy_binding(),
    ]
    for notes, count in ((None, 1), ({CREATE_ONLY: "true"}, 0)):
        old, new = (obj("ConfigMap", "a", notes, data={"a": value}) for value in "12")
        assert len(in_update_alone("policy-denies", [*policy, old], [*policy, new])) == count


def test_a_parameter_is_needed_only_by_a_binding_that_denies_without_it():
    limits = obj("Secret", "limits", PREVIEW)
    policy = admission_policy(paramKind=SECRETS)
    assert judged(policy, policy_binding(paramRef=LIMITS), limits) == ["warning policy-denies[parameter] guard"]
    assert judged(policy, policy_binding(paramRef=LIMITS | {"parameterNotFoundAction": "Allow"}), limits) == []
    assert (
        judged(admission_policy(paramKind=SECRETS, failurePolicy="Ignore"), policy_binding(paramRef=LIMITS), limits)
        == []
    )


def test_a_parameter_of_the_whole_cluster_has_no_namespace():
    policy = admission_policy(paramKind={"apiVersion": "v1", "kind": "Namespace"})
    assert judged(policy, policy_binding(paramRef=LIMITS | {"namespace": ""}), namespace(PREVIEW, "limits")) == [
        "warning policy-denies[parameter] guard"
    ]


def test_a_policy_that_comes_later_on_install_is_in_place_on_update():
    policy = [admission_policy("false"), policy_binding()]
    changed = SETTINGS | {"data": {"a": "c"}}
    assert in_update_alone("policy-denies", [SETTINGS, *policy], [changed, *policy]) == DENIED
    assert [found["blocks"] for found in findings("new", "--previous", "old", "--select", "policy-denies")] == [
        "updates"
    ]


@pytest.mark.parametrize(
    ("api_version", "kind", "reference", "codes"),
    [
        ("v1", "ConfigMap", {"name": "limits", "namespace": NS}, []),
        ("v1", "ConfigMap", {"name": "of-the-operator", "namespace": NS}, []),
        ("v1", "ConfigMap", {"name": "limist", "namespace": NS}, ["parameter"]),
        ("v1", "Configmap", {"name": "limits", "namespace": NS}, ["parameter-kind"]),
        ("lamp.example.com/v2", "Lamp", {"name": "desk", "namespace": NS}, ["parameter-kind"]),
        ("v1", "Namespace", {"name": NS, "namespace": NS}, ["parameter-kind"]),
    ],
)
def test_how_a_parameter_is_named(api_version, kind, reference, codes):
    guard = admission_policy(paramKind={"apiVersion": api_version, "kind": kind})
    enforcing = policy_binding(paramRef=reference | {"parameterNotFoundAction": "Deny"})
    found = by_rule("policy-denies", crd(), obj("ConfigMap", "limits"), guard, enforcing)
    assert found == [f"warning policy-denies[{code}] guard" for code in codes]

"""`policy-denies` rests only on what the API server is certain to see."""

import pytest

from helpers import (
    GONE,
    IMAGE,
    crd,
    deployment,
    findings,
    image_references,
    in_component,
    namespace,
    obj,
)
from random_objects import SCALED
from samples import (
    HOSTED_ONLY,
    PREVIEW,
    admission_policy,
    by_rule,
    in_update_alone,
    job,
    lamp,
    matching,
    policy_binding,
    webhook,
)
from sparse import LIMITED

CONTAINER = "object.spec.template.spec.containers[0]"
HAS_APP = "has(object.metadata.labels) && 'app' in object.metadata.labels"
SETTINGS = obj("ConfigMap", "it", data={"a": "b"})
SERVICE = obj("Service", "it", spec={"ports": [{"port": 1}]})
SCALER = obj("HorizontalPodAutoscaler", "it", api="autoscaling/v2", spec=SCALED)
FLOW_CONTROL, TIME = "flowcontrol.apiserver.k8s.io/v1", "2030-01-31T12:00:00.000000+01:00"
SPACE = namespace(name="it")
DAEMONS = deployment() | {"kind": "DaemonSet"}
CONSTRAINTS = obj("SecurityContextConstraints", "it", api="security.openshift.io/v1", namespace="", allowHostPID=True)


def guards(expression, operation="CREATE", constraints=None, **spec):
    """A policy on every object but the payload's own Namespace and CRD, and its binding."""
    everything = matching("*", apiGroups=["*"], apiVersions=["*"], operations=[operation])
    others = everything | {"resourceNames": ["openshift-lamp", "lamps.lamp.example.com"]}
    constraints = {"resourceRules": [everything], "excludeResourceRules": [others]} | (constraints or {})
    return [admission_policy(expression, constraints=constraints, **spec), policy_binding()]


def levels(found):
    return [finding.split()[0] for finding in found]


def on_create(expression, *manifests, **more):
    return levels(by_rule("policy-denies", *guards(expression, **more), *manifests))


def on_update(expression, old, new, **more):
    policy = guards(expression, "UPDATE", **more)
    return levels(in_update_alone("policy-denies", [*policy, old], [*policy, new]))


def with_limit(memory):
    return deployment(container={"resources": {"limits": {"memory": memory}}})


@pytest.mark.parametrize(
    ("body", "expression"),
    [
        (deployment(), f"{CONTAINER}.imagePullPolicy == 'Always'"),
        (with_limit("1024Mi"), f"{CONTAINER}.resources.limits.memory == '1Gi'"),
        (deployment(pod={"hostUsers": False}), "!has(object.spec.template.spec.hostUsers)"),
        (SERVICE, "has(object.spec.clusterIP)"),
        (SERVICE | {"spec": {"clusterIP": "None"}}, "object.spec.ipFamilyPolicy != 'SingleStack'"),
        (deployment(container={"resources": {}}), f"has({CONTAINER}.resources)"),
        (
            obj("PriorityLevelConfiguration", "it", api=FLOW_CONTROL, spec=LIMITED),
            "object.spec.limited.lendablePercent == 1",
        ),
        (
            obj("Lease", "it", api="coordination.k8s.io/v1", spec={"renewTime": TIME}),
            f"object.spec.renewTime != '{TIME}'",
        ),
        (SCALER, "has(object.spec.minReplicas)"),
        (job(), "has(object.spec.selector) && 'job-name' in object.spec.template.metadata.labels"),
        (SPACE, "object.metadata.labels['kubernetes.io/metadata.name'] == 'it'"),
        (DAEMONS, "size(object.metadata.annotations) == 2"),
        (obj("ClusterRole", "it", namespace="stray"), "!has(object.metadata.namespace) && has(object.rules)"),
        (obj("Secret", "it", data={"a": "YQ==\n"}), "object.data.a == 'YQ=='"),
        (obj("ConfigMap", "it", data={"a": None}), "object.data.a == ''"),
        (obj("Route", "it", api="route.openshift.io/v1", spec={}), "has(object.spec.host)"),
        (obj("ConfigMap", "it", {"config.openshift.io/inject-tls": "true"}, data={"a": "b"}), "object.data.a != 'b'"),
    ],
)
def test_what_the_server_or_the_cvo_may_change_denies_nothing(body, expression):
    assert on_create(expression, body) == []
    assert on_create(f"({expression}) && object.metadata.name == 'other'", body) == ["error"]


@pytest.mark.parametrize(
    ("body", "expression"),
    [
        *((body, HAS_APP) for body in (SETTINGS, SPACE, SCALER, DAEMONS)),
        (SETTINGS, "object.metadata.labels.app == 'lamp'"),
        (DAEMONS, "'owner' in object.metadata.annotations"),
        (deployment(), "object.spec.replicas > 1"),
        (deployment(), f"has({CONTAINER}.resources.limits)"),
        (deployment(), "has(object.spec.template.spec.hostUsers)"),
        (deployment(container={"imagePullPolicy": "Never"}), f"{CONTAINER}.imagePullPolicy == 'Always'"),
        (with_limit("2Gi"), f"quantity({CONTAINER}.resources.limits.memory).isLessThan(quantity('1Gi'))"),
        (SCALER, "object.spec.maxReplicas < 3"),
        (obj("Secret", "it", data={"a": "YQ=="}), "object.data.a == ''"),
        (obj("ConfigMap", "it", data={"a": "b\n"}), "object.data.a == ''"),
    ],
)
def test_what_is_surely_there_or_surely_absent_counts(body, expression):
    assert on_create(expression, body) == ["error"]


def test_a_custom_resource_has_its_defaults_and_no_other_field():
    definition = crd(fields={"properties": {"hue": {"type": "string", "default": "red"}}})
    assert on_create("object.spec.hue == 'red' && has(object.status)", definition, lamp(spec={})) == []
    assert on_create("has(object.spec.stray)", definition, lamp(spec={"stray": 1})) == ["error"]
    assert on_create(HAS_APP, definition, lamp()) == ["error"]
    assert on_create("has(object.spec)", definition, lamp()) == ["error"]
    for labels in ({}, None):
        desk = lamp()
        desk["metadata"]["labels"] = labels
        assert on_create("!has(object.metadata.labels)", definition, desk) == []


def test_a_go_type_adds_empty_fields_to_a_custom_resource():
    definition = crd()
    names = {"kind": "SecurityContextConstraints", "plural": "securitycontextconstraints"}
    definition["spec"] |= {"group": "security.openshift.io", "scope": "Cluster", "names": names}
    fields = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
    fields |= {"allowHostPID": {"type": "boolean"}, "allowHostIPC": {"type": "boolean"}}
    assert on_create("has(object.allowHostIPC)", definition, CONSTRAINTS) == []
    assert on_create("!object.allowHostPID", definition, CONSTRAINTS) == ["error"]


@pytest.mark.parametrize("place", ["validations", "variables", "matchConditions"])
def test_reading_an_absent_field_denies_unless_failures_are_ignored(place):
    spec = {"validations": [{"expression": "variables.app == true" if place == "variables" else "true"}]}
    spec[place] = [{"expression": "object.metadata.labels.app == 'lamp'"}]
    if place != "validations":
        spec[place][0]["name"] = "app"
    assert on_create("true", SETTINGS, **spec) == ["error"]
    assert on_create("true", SETTINGS, failurePolicy="Ignore", **spec) == []


def test_a_variable_that_is_never_read_cannot_fail():
    assert on_create("true", SETTINGS, variables=[{"name": "app", "expression": "object.metadata.labels.app"}]) == []


@pytest.mark.parametrize(
    ("body", "key", "expected"),
    [(SPACE, "kubernetes.io/metadata.name", []), (job(), "app", []), (SPACE, "app", ["error"])],
)
def test_a_selector_sees_the_labels_that_the_server_adds(body, key, expected):
    selector = {"matchExpressions": [{"key": key, "operator": "DoesNotExist"}]}
    assert on_create("false", body, constraints={"objectSelector": selector}) == expected


@pytest.mark.parametrize(("match_policy", "expected"), [(None, []), ("Equivalent", []), ("Exact", ["error"])])
def test_an_exclusion_follows_the_match_policy(match_policy, expected):
    rule = matching("horizontalpodautoscalers", apiGroups=["autoscaling"])
    constraints = {"resourceRules": [rule | {"apiVersions": ["*"]}], "excludeResourceRules": [rule]}
    assert on_create("false", SCALER, constraints=constraints | {"matchPolicy": match_policy}) == expected


def test_a_mutating_webhook_may_change_the_object_but_not_the_request():
    hook = webhook() | {"kind": "MutatingWebhookConfiguration"}
    assert on_create(HAS_APP, hook, SETTINGS) == []
    assert on_create("request.name != 'it'", hook, SETTINGS) == ["error"]


@pytest.mark.parametrize(("image", "expected"), [(IMAGE, []), ("example.com/shade", ["error"])])
def test_an_image_that_oc_replaces_is_unknown(image, expected):
    policy = guards(f"{CONTAINER}.image.contains('@')")
    manifests = [namespace(), *policy, deployment(container={"image": image})]
    files = {"image-references": image_references(), "01.yaml": manifests}
    assert levels(in_component(files, "--select", "policy-denies")) == expected


def test_an_update_sends_the_merged_object():
    old, new = SETTINGS, SETTINGS | {"data": {"c": "d"}}
    assert on_update("'a' in object.data", old, new) == []
    assert on_update("!('a' in object.data)", old, new) == ["error"]
    never = deployment(container={"imagePullPolicy": "Never"}, spec={"replicas": 2})
    always = deployment(container={"imagePullPolicy": "Always"})
    assert on_update(f"{CONTAINER}.imagePullPolicy == 'Always'", always, never) == []


def test_a_change_that_the_merge_drops_is_no_write():
    assert on_update("false", deployment(), deployment(pod={"hostPID": True})) == []
    assert on_update("false", obj("Secret", "it", type="a"), obj("Secret", "it", type="a", labels={"a": "b"})) == []
    assert on_update("false", obj("Secret", "it", type="a"), obj("Secret", "it", type="b")) == ["error"]


def test_what_others_may_have_added_to_the_stored_object_makes_a_warning():
    changed = SETTINGS | {"data": {"a": "c"}}
    assert on_update(HAS_APP, SETTINGS, changed) == ["warning"]
    unlabelled = {"matchExpressions": [{"key": "app", "operator": "DoesNotExist"}]}
    for selector in ("objectSelector", "namespaceSelector"):
        assert on_update("false", SETTINGS, changed, constraints={selector: unlabelled}) == ["warning"]


def test_an_object_selector_takes_an_update_by_its_old_labels_too():
    old, new = (obj("ConfigMap", "it", labels={"app": app}) for app in ("lamp", "shade"))
    assert on_update("false", old, new, constraints={"objectSelector": {"matchLabels": {"app": "lamp"}}}) == ["error"]


def test_a_job_keeps_the_labels_that_it_took_from_its_pods():
    labelled = job() | {"metadata": job()["metadata"] | {"labels": {"app": "lamp"}}}
    assert on_update("'job-name' in object.metadata.labels", job(), labelled) == []
    assert on_create("'job-name' in object.metadata.labels", labelled) == ["error"]


def test_a_create_has_no_old_object_and_a_delete_no_new_one():
    assert on_create("oldObject != null", SETTINGS) == ["error"]
    policy = guards("object != null", "DELETE")
    assert levels(in_update_alone("policy-denies", [*policy, SETTINGS], [*policy, obj("ConfigMap", "it", GONE)])) == [
        "error"
    ]


def test_a_secret_keeps_its_stored_data_beside_new_string_data():
    old, new = obj("Secret", "it", stringData={"a": "b"}), obj("Secret", "it", stringData={"c": "d"})
    assert on_update("'a' in object.data", old, new) == []


@pytest.mark.parametrize("notes", [HOSTED_ONLY, PREVIEW])
def test_an_update_starts_only_from_what_the_same_cluster_had(notes):
    assert on_update("false", obj("ConfigMap", "it", notes), SETTINGS) == []


def test_a_new_object_is_created_on_update_too():
    policy = guards("false")
    in_update_alone("policy-denies", policy, [*policy, SETTINGS])
    assert [f["blocks"] for f in findings("new", "--previous", "old", "--select", "policy-denies")] == ["both"]


@pytest.mark.parametrize(
    ("operation", "expression", "expected"),
    [("UPDATE", "false", []), ("DELETE", "has(oldObject.metadata.labels.a)", []), ("DELETE", "false", ["warning"])],
)
def test_an_index_does_not_show_what_was_stored(operation, expression, expected):
    indexed = namespace(GONE if operation == "DELETE" else None, "openshift-console")
    files = {"01.yaml": [*guards(expression, operation), indexed]}
    assert levels(in_component(files, "--select", "policy-denies")) == expected


def test_defaults_from_the_index_are_no_proof():
    policy = guards("object.spec.logLevel == 'Debug'")
    console = obj("Console", "cluster", api="operator.openshift.io/v1", namespace="", spec={})
    assert levels(in_component({"01.yaml": [*policy, console]}, "--select", "policy-denies")) == ["warning"]

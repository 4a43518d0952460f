"""What the rules allow for in operands, and what they find between the operands and the CVO's files."""

import pytest

from helpers import BOTH, FEATURE_SET, NS, binding, crd, deployment, namespace, obj, with_operands
from samples import (
    AS_LAMP,
    MASTER,
    ON_MASTERS,
    PREVIEW,
    WEB,
    account,
    lamp,
    monitor,
    mounting,
    policy,
    service,
    working,
)

API = [{"ports": [{"port": 6443}]}]
HOST_PORT = {"ports": [{"containerPort": 9700, "hostPort": 9700}]}
RECREATE = {"strategy": {"type": "Recreate"}}


def bulb(**more):
    return deployment(**{"name": "bulb"} | more)


def test_the_cvos_rules_leave_an_operand_alone():
    stray = obj("ClusterRole", "bulb", {FEATURE_SET: "Nonsense", "release.openshift.io/version": "1"}, namespace=NS)
    assert with_operands([stray, obj("ConfigMap", "bulb", namespace="")]) == []


@pytest.mark.parametrize(
    "operand",
    [
        {"apiVersion": "apps/v1", "kind": "DaemonSet", "spec": {"template": {"spec": {"containers": [{"name": "a"}]}}}},
        bulb(spec={"strategy": {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 0}}}),
        bulb(name="REPLACE_ME"),
        bulb(container={"imagePullPolicy": "PULL_POLICY"}),
        obj("Deployment", "bulb", spec={}),
        obj("Service", "bulb", spec=None),
        obj("DaemonSet", "bulb", spec={"selector": None, "template": {"spec": {"containers": None}}}),
        obj("Deployment", "bulb", spec={"replicas": 1, "template": {}}),
        obj("Shade", "bulb", api="shades.example.com/v1"),
        bulb(container={"imagePullPolicy": ""}),
        bulb(pod={"tolerations": [None]}),
        mounting({"secret": {"secretName": "made-in-code"}}),
        bulb(pod={"serviceAccountName": "made-by-olm"}),
        bulb(pod={"priorityClassName": "hypershift-control-plane", "nodeSelector": {MASTER: ""}}),
        bulb(pod=ON_MASTERS),
        bulb(container={"args": ["$(ADDED_BY_CODE)"]}),
        bulb(container={"ports": [{"containerPort": 1}], "livenessProbe": {"tcpSocket": {"port": 2}}}),
        obj("Namespace", "bulb", labels={"openshift.io/run-level-": ""}),
        obj("Route", "bulb", spec={}),
        obj("Secret", "bulb", type="kubernetes.io/tls"),
        binding(role="of-another-operator", account="bulb"),
    ],
)
def test_what_the_operators_code_sees_to(operand):
    assert with_operands([operand]) == []


@pytest.mark.parametrize(
    ("operand", "expected"),
    [
        (bulb(container={"imagePullPolicy": "Sometimes"}), "error invalid-field[value]"),
        (bulb(container={"imagePullPolicy": "ALWAYS"}), "error invalid-field[value]"),
        (bulb(container={"imagePullPolicy": "WHENEVER"}), "warning invalid-field[value]"),
        (bulb(container={"imagePullPolicy": "Replace"}), "error invalid-field[value]"),
        (bulb() | {"kind": "Deploymnet"}, "warning unserved-api[unknown]"),
        (bulb() | {"apiVersion": "app/v1"}, "warning unserved-api[unknown]"),
        (bulb() | {"apiVersion": "v1"}, "warning unserved-api[unknown]"),
        (bulb() | {"apiVersion": "apps"}, "warning unserved-api[unknown]"),
        (bulb() | {"apiVersion": None}, "warning unserved-api[no-api-version]"),
        (obj("ServiceMonitr", "bulb", api="monitoring.coreos.com/v1"), "warning unserved-api[unknown]"),
        (obj("ServiceMonitor", "bulb", api="monitoring.coreso.com/v1"), "warning unserved-api[unknown]"),
        (bulb(spec={"replicas": "two"}), "error invalid-field[type]"),
        (bulb(notes={"a": True}), "warning invalid-field[type]"),
        (bulb(container={"volumeMounts": [{"name": "a", "mountPath": "/a"}]}), "note invalid-field[server-check]"),
        (obj("Role", "bulb", rules=[{"apiGroups": [""], "resources": ["pods"]}]), "warning invalid-field[missing]"),
        (obj("PodDisruptionBudget", "bulb", api="policy/v1beta1"), "warning unserved-api[removed]"),
        (bulb(pod={"priorityClassName": "openshift-urgent"}), "warning dangling-reference[absent]"),
        (obj("Namespace", "bulb", labels={"openshift.io/node-selector": ""}), "warning misplaced-metadata[misplaced]"),
    ],
)
def test_only_what_is_written_out_is_an_error(operand, expected):
    assert with_operands([operand]) == [f"{expected} bulb"]


def test_a_document_with_no_kind():
    operands = [[bulb(), {"apiVersion": "v1", "metadata": {"name": "a"}}, {"some": "settings"}]]
    assert with_operands(operands) == ["error unloadable[object] -"]


@pytest.mark.parametrize(("key", "level"), [("knid", "error"), ("Kind", "error"), ("platform", "warning")])
def test_a_file_whose_only_document_has_no_kind(key, level):
    operand = {"apiVersion": "v1", key: "ConfigMap", "metadata": {"name": "a"}}
    assert with_operands([operand]) == [f"{level} unloadable[object] -"]


def test_a_policy_with_an_empty_spec_is_no_stub():
    deny = obj("NetworkPolicy", "deny", spec={"podSelector": {}})
    found = with_operands([deny, bulb(container=WEB), service()], "--select", "pod-isolated")
    assert found == ["warning pod-isolated[closed-port] metrics"]


def test_a_copy_in_another_directory_does_not_make_up_for_a_fault():
    other = bulb(container={"ports": [{"name": "other", "containerPort": 8443}]})
    operands = {"aws/a.yaml": [bulb(container=WEB), service()], "gcp/a.yaml": other, "gcp/b.yaml": service()}
    assert with_operands(operands, "--select", "selector-mismatch") == ["warning selector-mismatch[port] metrics"]


def test_an_object_that_the_cvo_hands_over_with_a_gate():
    gate_off = {"release.openshift.io/feature-gate": "-Example"}
    rule = {"apiGroups": ["lamp.example.com"], "apiVersions": ["v2"], "resources": ["lamps"], "operations": ["*"]}
    operands = [crd(version="v2"), obj("ValidatingWebhookConfiguration", "lamp", webhooks=[{"rules": [rule]}])]
    flags = ("--release", "5.0", "--select", "duplicate-object,matches-nothing")
    assert with_operands(operands, *flags, manifests=[crd(gate_off)]) == []
    duplicate = ["warning duplicate-object[operand] lamps.lamp.example.com"]
    assert with_operands(operands, *flags, manifests=[crd()]) == duplicate
    assert with_operands(operands, *flags, manifests=[crd(gate_off), deployment(gate_off)]) == duplicate


def test_an_init_script_may_name_a_file_of_another_container():
    script = {"name": "setup", "image": "a", "command": ["sh", "-c", "configure --ca /ca/ca.crt"]}
    volume = {"name": "ca", "configMap": {"name": "ca", "items": [{"key": "a", "path": "ca.crt"}]}}
    pod = {"initContainers": [script], "volumes": [volume]}
    assert with_operands([bulb(pod=pod, container={"volumeMounts": [{"name": "ca", "mountPath": "/ca"}]})]) == []
    assert with_operands([bulb(pod=pod)]) == ["warning container-misconfigured[not-mounted] bulb"]


@pytest.mark.parametrize(
    ("expression", "count"), [('up{job="${JOB}" > 1', 1), ('up{job="${JOB}"} > 1', 0), ("up ${COMPARISON} 1", 0)]
)
def test_an_unknown_within_a_string_hides_no_fault_of_an_expression(expression, count):
    rules = obj(
        "PrometheusRule", "bulb", spec={"groups": [{"name": "a", "rules": [{"alert": "A", "expr": expression}]}]}
    )
    assert len(with_operands([rules], "--select", "invalid-promql")) == count


def test_a_near_miss_of_an_account():
    found = with_operands([account(name="bulb-driver"), bulb(pod={"serviceAccountName": "bulb-drivr"})])
    assert found == ["warning dangling-reference[absent] bulb"]


def test_a_subject_that_lacks_the_start_of_its_name():
    found = with_operands([account(name="bulb-driver"), binding(account="driver")])
    assert found == ["warning dangling-reference[subject] lamp"]


@pytest.mark.parametrize("name", ["${NAME}", "settings"])
def test_an_operand_meets_a_need_of_the_payload(name):
    manifests = [namespace(), mounting({"configMap": {"name": "settings"}})]
    only = ("--select", "dangling-reference")
    assert with_operands([account()], *only, manifests=manifests) == [
        "warning dangling-reference[absent] lamp-operator"
    ]
    assert with_operands([obj("ConfigMap", name)], *only, manifests=manifests) == []


def test_but_not_one_of_its_own_operator_or_a_hard_one():
    manifests = [namespace(), *working(account=None)]
    assert "warning dangling-reference[absent] lamp-operator" in with_operands([account()], manifests=manifests)
    assert with_operands([crd()], manifests=[namespace(), lamp()]) == ["warning missing-dependency[api] desk"]


def test_an_operand_may_be_for_only_the_clusters_that_have_what_it_needs():
    assert with_operands([bulb(pod=AS_LAMP)], manifests=[namespace(BOTH), account(PREVIEW)]) == []


def test_an_operand_need_fit_only_one_variant_of_its_crd():
    strict = crd(PREVIEW, {"properties": {"size": {"type": "integer", "maximum": 1}}})
    loose = crd({FEATURE_SET: "Default"}, {"properties": {"size": {"type": "integer"}}})
    assert with_operands([lamp(spec={"size": 2})], manifests=[namespace(), strict, loose]) == []


def test_operands_in_different_directories_are_alternatives():
    first, second = (bulb(name=name, container=HOST_PORT, spec=RECREATE) for name in "ab")
    assert with_operands({"aws/a.yaml": first, "gcp/b.yaml": second}) == []
    assert with_operands({"a.yaml": first, "b.yaml": second}) == ["warning unschedulable-pod[host-port-taken] b"]


def test_and_so_are_the_variants_of_one_template():
    text = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ if .Small }}a{{ else }}%s{{ end }}
spec:
  strategy: {type: {{ if .Small }}Recreate{{ else }}%s{{ end }}}
  template:
    spec:
      containers: [{name: a, ports: [{containerPort: 9100, hostPort: 9100}]}]
"""
    assert with_operands([text % ("b", "Recreate")]) == with_operands([text % ("a", "RollingUpdate")]) == []


def test_an_operands_certificate_is_up_to_its_operator():
    tls = {"caFile": "/service-ca.crt", "serverName": f"metrics.{NS}.svc"}
    plain = service({"service.beta.openshift.io/serving-cert-secret-name": None})
    pod = bulb(container={"ports": [{"name": "web", "containerPort": 8443}]})
    found = with_operands([plain, pod, monitor(tlsConfig=tls)], "--select", "monitoring-not-wired")
    assert not any("certificate" in finding for finding in found)


CLIENT = [bulb(pod=AS_LAMP), account(), binding()]
ISOLATED = ("--select", "pod-isolated")


@pytest.mark.parametrize(
    ("operands", "expected"),
    [
        (CLIENT, ["warning pod-isolated[api-server] bulb"]),
        (CLIENT[:2], []),
        ([*CLIENT, policy("allow", egress=API)], ["warning pod-isolated[update-order] deny"]),
    ],
)
def test_an_operand_under_a_new_policy_of_the_payload(operands, expected):
    assert with_operands(operands, *ISOLATED, manifests=[namespace(), policy("deny")]) == expected


@pytest.mark.parametrize(
    "allow",
    [
        policy("allow", egress=API),
        policy("allow", egress=[{"ports": [{"port": "${PORT}"}]}]),
        policy("allow", selector={"matchLabels": {"app": "${APP}"}}, egress=API),
        policy("allow", egress=API) | {"metadata": {"name": "allow", "namespace": "${NAMESPACE}"}},
    ],
)
def test_an_operand_under_policies_that_are_operands(allow):
    assert with_operands([*CLIENT, policy("deny")], *ISOLATED) == ["warning pod-isolated[api-server] bulb"]
    assert with_operands([*CLIENT, policy("deny"), allow], *ISOLATED) == []


def test_an_operator_that_is_cut_off_cannot_apply_its_own_policy():
    manifests = [namespace(), *working(policy("deny"))]
    found = with_operands([policy("allow", egress=API)], *ISOLATED, manifests=manifests)
    assert found == ["error pod-isolated[api-server] lamp-operator"]


def test_an_operand_is_never_taken_for_the_operator():
    operand = deployment(name="lamp", container={"args": ["lamp"]}, pod={"nodeSelector": {MASTER: ""}})
    found = with_operands([operand], "--select", "unschedulable-pod", manifests=[namespace(), *working()])
    assert found == ["warning unschedulable-pod[taint] lamp"]

"""The rule `suspicious-value`."""

import pytest

from helpers import deployment, load, namespace, obj, write
from payload_lint.engine.running.registry import all_rules
from samples import STATUS, alerting, by_rule, credentials, monitor, service, with_operands_alone

CERTIFICATES = "/etc/prometheus/secrets/metrics-client-certs"


def asking(resource):
    return lambda value: deployment(container={"resources": {"requests": {resource: value}}})


def granting(key):
    return lambda value: obj("ClusterRole", "lamp", rules=[{key: [value]}])


def spread(key):
    return deployment(pod={"topologySpreadConstraints": [{"topologyKey": key}]})


def bundle(value):
    return obj("ConfigMap", "bundle", labels={"config.openshift.io/inject-trusted-cabundle": value})


# For each case of the check: what makes a manifest of a value, a wrong value, and a right one.
CASES = [
    (lambda name: deployment(pod={"schedulerName": name}), "default", "lamp-scheduler"),
    (lambda name: deployment(pod={"schedulerName": name}), "default-schedular", "default-scheduler"),
    (spread, "kubernetes.io/hostnmae", "kubernetes.io/hostname"),
    (lambda policy: deployment(container={"imagePullPolicy": policy}), "Never", "Always"),
    (asking("memory"), 512, "512Mi"),
    (asking("cpu"), "100", "4"),
    (asking("memory"), "400Gi", "4Gi"),
    (lambda address: service(clusterIP=address), "172.30.0.9", "None"),
    (lambda policy: service(ipFamilyPolicy=policy), "RequireDualStack", "PreferDualStack"),
    (granting("verbs"), "get, list", "get"),
    (granting("resourceNames"), "lamp-*", "example.com/*"),
    (granting("resources"), "pods/logs", "pods/log"),
    (granting("nonResourceURLs"), "metrics", "*"),
    (lambda value: namespace({"workload.openshift.io/allowed": value}, "own"), "managment", "management"),
    (bundle, "True", "false"),
    (bundle, "yes", "true"),
    (lambda path: monitor(tlsConfig={"keyFile": path}), f"{CERTIFICATES}/tls.kye", f"{CERTIFICATES}/tls.key"),
    (lambda name: STATUS | {"status": {"versions": [{"name": name}]}}, "operater", "operand"),
    (lambda effect: credentials(statementEntries=[{"effect": effect}]), "allow", "Allow"),
    (lambda level: alerting("lamp", labels={"severity": level}), "warnign", "page"),
    (lambda path: monitor(tlsConfig={"keyFile": path}), f"{CERTIFICATES}/key.pem", f"{CERTIFICATES}/tls.crt"),
]


@pytest.mark.parametrize(("make", "wrong", "right"), CASES)
def test_each_entry(make, wrong, right):
    assert len(by_rule("suspicious-value", make(wrong))) == 1
    assert by_rule("suspicious-value", make(right)) == []


def test_no_entry_lacks_a_case():
    payload = load(write("manifests", {f"{n}.yaml": make(wrong) for n, (make, wrong, _) in enumerate(CASES)}))
    idle = [case.data for case in all_rules()["suspicious-value"].check.cases if not list(case.findings(payload))]
    assert idle == []


def test_a_near_miss_and_a_wrong_value():
    found = by_rule("suspicious-value", bundle("ture"), service(clusterIP="10.0.0.1"))
    assert found == ["warning suspicious-value[misspelt] bundle", "warning suspicious-value[unworkable] metrics"]


def test_an_operator_suits_a_service_to_its_cluster():
    assert with_operands_alone("suspicious-value", service(ipFamilies=["IPv4"])) == []
    assert len(with_operands_alone("suspicious-value", bundle("ture"))) == 1

"""The rule `selector-mismatch`."""

import json

from helpers import FEATURE_SET, NS, deployment, in_payload, obj
from samples import PREVIEW, WEB, mounting, service


def test_a_workload_misses_its_pods():
    found = in_payload([deployment(spec={"selector": {"matchLabels": {"app": "other"}}})])
    assert found == ["error selector-mismatch[own-pods] lamp-operator"]


def test_a_port_name():
    found = in_payload(
        [
            deployment(),
            obj("Service", "s", spec={"selector": {"app": "lamp"}, "ports": [{"port": 1, "targetPort": "web"}]}),
        ]
    )
    assert found == ["warning selector-mismatch[port] s"]


def test_a_certificate_shows_the_pod_that_was_meant():
    found = in_payload(
        [
            obj(
                "Service",
                "s",
                {"service.beta.openshift.io/serving-cert-secret-name": "tls"},
                spec={"selector": {"app": "other"}, "ports": [{"port": 1}]},
            ),
            mounting({"secret": {"secretName": "tls"}}),
        ]
    )
    assert found == ["warning selector-mismatch[no-match] s"]


def test_an_operands_service():
    found = in_payload(
        [deployment(), obj("Service", "s", spec={"selector": {"app": "operand"}, "ports": [{"port": 1}]})]
    )
    assert found == []


DEFAULT, OTHERS = {FEATURE_SET: "Default"}, {FEATURE_SET: "TechPreviewNoUpgrade,DevPreviewNoUpgrade,CustomNoUpgrade"}


def test_a_port_that_only_a_preview_variant_has():
    found = in_payload([service(), deployment(DEFAULT), deployment(OTHERS, container=WEB)])
    assert found == ["warning selector-mismatch[port] metrics"]


def test_a_port_that_one_of_two_workloads_has():
    found = in_payload([service(), deployment(name="other"), deployment(container=WEB)])
    assert found == []


def test_a_service_wider_than_its_workload():
    found = in_payload([service(), deployment(PREVIEW, container=WEB)])
    assert found == ["warning selector-mismatch[left-out] metrics"]


def test_a_number_that_the_pod_does_not_use():
    found = in_payload([service(target=9443), deployment(container=WEB)])
    assert found == ["warning selector-mismatch[port-number] metrics"]


def test_a_variant_with_other_labels():
    relabelled = json.loads(json.dumps(deployment(DEFAULT, container=WEB)).replace('"app": "lamp"', '"app": "light"'))
    assert in_payload([service(), relabelled, deployment(OTHERS, container=WEB)]) == [
        "warning selector-mismatch[variant] metrics"
    ]


def test_a_webhook_calls_a_port_that_its_service_lacks():
    hook = {"clientConfig": {"service": {"namespace": NS, "name": "metrics", "port": 8443}}}
    manifests = [service(), obj("ValidatingWebhookConfiguration", "lamp", webhooks=[hook])]
    assert in_payload(manifests, "4.20", "--select", "selector-mismatch") == ["warning selector-mismatch[port] lamp"]

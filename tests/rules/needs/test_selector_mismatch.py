"""The rule `selector-mismatch`."""

from helpers import deployment, in_payload, obj
from samples import mounting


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

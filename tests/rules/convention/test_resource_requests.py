"""The rule `resource-requests`."""

from helpers import deployment, in_component
from samples import by_rule


def check(*manifests):
    return in_component(manifests, "--select", "resource-requests")


def test_a_request_of_zero():
    found = check(deployment(container={"resources": {"requests": {"cpu": "0", "memory": "1Mi"}}}))
    assert found == ["note resource-requests[cpu] lamp-operator"]


def test_an_exempt_namespace():
    found = check(deployment(namespace="openshift-marketplace"))
    assert found == []


def test_a_tiny_share_of_cpu():
    found = by_rule(
        "resource-requests", deployment(container={"resources": {"requests": {"cpu": "1m", "memory": "50Mi"}}})
    )
    assert found == ["note resource-requests[tiny-cpu] lamp-operator"]


def test_no_request_for_memory():
    found = by_rule("resource-requests", deployment(container={"resources": {"requests": {"cpu": "10m"}}}))
    assert found == ["note resource-requests[memory] lamp-operator"]

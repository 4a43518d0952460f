"""The rule `resource-requests`."""

from helpers import deployment, in_component


def check(*manifests):
    return in_component(manifests, "--select", "resource-requests")


def test_a_request_of_zero():
    found = check(deployment(container={"resources": {"requests": {"cpu": "0", "memory": "1Mi"}}}))
    assert found == ["note resource-requests[cpu] lamp-operator"]


def test_an_exempt_namespace():
    found = check(deployment(namespace="openshift-marketplace"))
    assert found == []

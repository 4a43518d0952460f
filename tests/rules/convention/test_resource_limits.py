"""The rule `resource-limits`."""

from helpers import deployment, in_component
from samples import by_rule


def check(*manifests):
    return in_component(manifests, "--select", "resource-limits")


def test_a_cpu_limit():
    found = check(deployment(container={"resources": {"limits": {"cpu": 1}}}))
    assert found == ["note resource-limits[cpu] lamp-operator"]


def test_a_storage_limit():
    found = check(deployment(container={"resources": {"limits": {"ephemeral-storage": "1Gi"}}}))
    assert found == []


def test_a_limit_on_memory():
    found = by_rule("resource-limits", deployment(container={"resources": {"limits": {"memory": "1Gi"}}}))
    assert found == ["note resource-limits[memory] lamp-operator"]

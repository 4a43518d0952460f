"""The rule `default-service-account`."""

from helpers import binding, deployment
from samples import AS_LAMP, by_rule


def test_a_pod_and_a_binding():
    found = by_rule("default-service-account", deployment(), binding(account="default"))
    assert found == ["note default-service-account[binding] lamp", "note default-service-account[pod] lamp-operator"]


def test_an_account_of_its_own():
    found = by_rule("default-service-account", deployment(pod=AS_LAMP), binding())
    assert found == []

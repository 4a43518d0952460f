"""The rule `image-pull-policy`."""

from helpers import deployment
from samples import by_rule


def test_always():
    found = by_rule("image-pull-policy", deployment(container={"imagePullPolicy": "Always"}))
    assert found == ["note image-pull-policy[not-if-not-present] lamp-operator"]


def test_if_not_present():
    found = by_rule("image-pull-policy", deployment(container={"imagePullPolicy": "IfNotPresent"}))
    assert found == []

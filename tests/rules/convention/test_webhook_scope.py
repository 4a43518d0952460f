"""The rule `webhook-scope`."""

import pytest

from samples import by_rule, matching, webhook


@pytest.mark.parametrize("resource", ["pods", "*"])
def test_a_webhook_for_every_pod(resource):
    assert by_rule("webhook-scope", webhook(rules=[matching(resource)])) == ["note webhook-scope[all-pods] guard"]


@pytest.mark.parametrize(
    "narrower",
    [
        {"rules": [matching("configmaps")]},
        {"rules": [matching("*", apiGroups=["apps"])]},
        {"namespaceSelector": {"matchLabels": {"a": "b"}}},
        {"objectSelector": {"matchLabels": {"a": "b"}}},
        {"matchConditions": [{"name": "a", "expression": "true"}]},
    ],
)
def test_a_narrower_one(narrower):
    assert by_rule("webhook-scope", webhook(**{"rules": [matching("pods")]} | narrower)) == []

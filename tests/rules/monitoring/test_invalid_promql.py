"""The rule `invalid-promql`."""

import pytest

from helpers import brief, in_component, obj, write
from samples import rule_group


def alerts(expression):
    rules = [{"alert": "A", "expr": expression}]
    return obj(
        "PrometheusRule", "alerts", namespace="openshift-monitoring", spec={"groups": [{"name": "g", "rules": rules}]}
    )


@pytest.mark.parametrize(
    ("expression", "valid"),
    [
        ('up{job=~"a{b"}', True),
        ('up{job=~"(a"}', False),
        ("rate(up)", False),
        ("(" * 50_000 + "1" + ")" * 50_000, True),
        ("1+" * 1900 + "1", True),
        ("(" * 1900 + "1" + ")" * 1900, True),
    ],
    ids=lambda value: str(value)[:16],
)
def test_promql(expression, valid):
    assert brief(write("m", [alerts(expression)]), "--select", "invalid-promql") == (
        [] if valid else ["error invalid-promql alerts"]
    )


def test_a_duration_in_words():
    found = in_component([rule_group({"alert": "A", "expr": "up", "for": "5 minutes"})], "--select", "invalid-promql")
    assert found == ["error invalid-promql[duration] alerts"]

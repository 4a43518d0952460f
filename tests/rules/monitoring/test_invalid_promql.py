"""The rule `invalid-promql`."""

import pytest

from helpers import brief, findings, in_component, obj, write
from samples import alerting, by_rule, in_component_alone, rule_group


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


def test_a_template_that_does_not_parse():
    found = by_rule("invalid-promql", alerting("up == 0", annotations={"summary": "{{ $labels.a | humanise }}"}))
    assert found == ["error invalid-promql[template] alerts"]


def test_a_recording_rule_with_annotations():
    found = by_rule("invalid-promql", rule_group({"record": "a:b", "expr": "up", "annotations": {"a": "b"}}))
    assert found == ["error invalid-promql[shape] alerts"]


def test_a_label_name_that_an_old_prometheus_refuses():
    found = by_rule("invalid-promql", alerting("up == 0", labels={"a-b": "c"}), release="4.16")
    assert found == ["error invalid-promql[name] alerts"]


def test_the_same_name_in_a_new_one():
    found = by_rule("invalid-promql", alerting("up == 0", labels={"a-b": "c"}), release="4.21")
    assert found == []


def test_a_pattern_that_re2_refuses():
    found = by_rule("invalid-promql", alerting('up{a=~"(?!b)"} == 0'))
    assert found == ["error invalid-promql[expression] alerts"]


def test_a_function_before_its_release():
    found = by_rule("invalid-promql", alerting("rad(up) > 0"), release="4.9")
    assert found == ["error invalid-promql[expression] alerts"]


def test_the_function_in_its_release():
    found = by_rule("invalid-promql", alerting("rad(up) > 0"))
    assert found == []


def test_a_recording_rule_does_not_wait():
    assert by_rule("invalid-promql", rule_group({"record": "a:b", "expr": "lamp", "for": "5m"})) == [
        "error invalid-promql[shape] alerts"
    ]
    assert by_rule("invalid-promql", rule_group({"record": "a:b", "expr": "lamp", "for": "0s"})) == []
    assert findings("p", "--select", "invalid-promql") == []


def test_no_label_may_rename_the_series():
    assert by_rule("invalid-promql", alerting("lamp", labels={"__name__": "bulb"})) == [
        "error invalid-promql[name] alerts"
    ]


def test_only_an_unknown_function_of_a_template_may_be_newer_than_our_facts():
    unknown, unended = (alerting("lamp", annotations={"summary": text}) for text in ("{{ glow }}", "{{ if 1 }}"))
    assert in_component_alone("invalid-promql", unknown, release="5.0") == ["warning invalid-promql[template] alerts"]
    assert in_component_alone("invalid-promql", unended, release="5.0") == ["error invalid-promql[template] alerts"]
    assert in_component_alone("invalid-promql", unknown) == ["error invalid-promql[template] alerts"]
    assert by_rule("invalid-promql", unknown, release="5.0") == ["error invalid-promql[template] alerts"]


def test_a_recording_rule_is_named_in_its_finding():
    assert by_rule("invalid-promql", rule_group({"record": "room:lamps", "expr": "sum("})) == [
        "error invalid-promql[expression] alerts"
    ]
    assert '"room:lamps"' in findings("p", "--select", "invalid-promql")[0]["message"]

"""The rule `alert-convention`."""

from helpers import NS, in_component
from samples import alerting, by_rule, rule_group

TEXTS = {"summary": "It is dark.", "description": "The lamp gives no light."}
ALERT = {
    "alert": "LampDark",
    "expr": "max by (namespace) (lamp_lit) == 0",
    "labels": {"severity": "warning"},
    "annotations": TEXTS,
}


def check(**changes):
    return in_component([rule_group(ALERT | changes)], "--select", "alert-convention")


def test_a_name_with_an_underscore():
    found = check(alert="lamp_dark")
    assert found == ["note alert-convention[name] alerts"]


def test_an_unknown_severity():
    found = check(labels={"severity": "page"})
    assert found == ["note alert-convention[severity] alerts"]


def test_a_sum_that_drops_the_namespace():
    found = check(expr="sum(lamp_lit) == 0")
    assert found == ["note alert-convention[namespace] alerts"]


def test_a_critical_alert_with_no_runbook():
    found = check(labels={"severity": "critical"})
    assert found == ["note alert-convention[runbook] alerts"]


def conventional(expr="max by (namespace) (lamp) == 0", **notes):
    return by_rule(
        "alert-convention",
        alerting(expr, labels={"severity": "warning"}, annotations={"summary": "a", "description": "b", **notes}),
    )


def test_a_runbook_with_no_repository():
    found = conventional(runbook_url="https://github.com/openshift/blob/master/a.md")
    assert found == ["note alert-convention[runbook-path] alerts"]


def test_the_labels_of_the_scraped_pod():
    found = conventional("lamp == 0")
    assert found == ["note alert-convention[pod-labels] alerts"]


def test_a_record_with_a_plain_name():
    found = by_rule("alert-convention", rule_group({"record": "lamps", "expr": "sum(lamp)"}))
    assert found == ["note alert-convention[record-name] alerts"]


def test_no_summary_and_no_description():
    found = check(annotations={})
    assert found == ["note alert-convention[description] alerts", "note alert-convention[summary] alerts"]


def test_a_namespace_may_be_given_as_a_label():
    assert check(expr="max(lamp) == 0", labels={"severity": "info", "namespace": NS}) == []


def test_a_runbook_that_is_a_file():
    assert conventional(runbook_url="https://github.com/example/runbooks/blob/main/a.md") == []


def test_an_alert_keeps_the_pods_labels_unless_it_drops_both_or_prints_one():
    assert conventional("max without (pod, instance) (lamp{namespace='a'})") == []
    assert conventional("max without (pod) (lamp{namespace='a'})") == ["note alert-convention[pod-labels] alerts"]
    assert conventional("max without (instance) (lamp{namespace='a'})") == ["note alert-convention[pod-labels] alerts"]
    assert conventional("max by (namespace, pod) (lamp)") == []
    assert conventional("lamp == 0", summary="{{ $labels.pod }}") == []
    assert conventional("lamp == (") == []


def test_a_recording_rule_may_end_in_total_if_it_sums_counters():
    for name, expression in (("room:lamps:sum", "lamp"), ("room:lamp:total", "sum(lamp_total)")):
        assert by_rule("alert-convention", rule_group({"record": name, "expr": expression})) == []

"""The rule `suspicious-promql`."""

import json

from helpers import obj
from samples import alerting, by_rule


def test_an_alternation_after_an_equals_sign():
    found = by_rule("suspicious-promql", alerting('lamp{state="off|broken"} == 1'))
    assert found == ["warning suspicious-promql[literal-pattern] alerts"]


def test_a_real_pattern():
    found = by_rule("suspicious-promql", alerting('lamp{state=~"off|broken"} == 1'))
    assert found == []


def test_a_removed_metric():
    found = by_rule("suspicious-promql", alerting("etcd_object_counts > 1"))
    assert found == ["warning suspicious-promql[removed-name] alerts"]


def test_the_metric_while_it_existed():
    found = by_rule("suspicious-promql", alerting("etcd_object_counts > 1"), release="4.11")
    assert found == []


def test_the_old_and_the_new_name_together():
    found = by_rule("suspicious-promql", alerting("etcd_object_counts or apiserver_storage_objects"))
    assert found == []


def test_a_gauge_function_on_a_counter():
    found = by_rule("suspicious-promql", alerting("delta(lamp_switches_total[5m]) > 1"))
    assert found == ["warning suspicious-promql[counter] alerts"]


def test_grouping_by_a_lost_label():
    found = by_rule("suspicious-promql", alerting("sum by (room) (max by (house) (lamp)) > 1"))
    assert found == ["warning suspicious-promql[lost-label] alerts"]


def test_sides_that_never_match():
    found = by_rule("suspicious-promql", alerting('sum by (room) (lamp{room="a"}) / sum(lamp) > 1'))
    assert found == ["warning suspicious-promql[no-match] alerts"]


def test_sides_that_are_matched_on_nothing():
    found = by_rule("suspicious-promql", alerting('sum by (room) (lamp{room="a"}) / on() group_left sum(lamp) > 1'))
    assert found == []


def test_a_comparison_with_bool():
    found = by_rule("suspicious-promql", alerting("lamp > bool 1"))
    assert found == ["warning suspicious-promql[always-fires] alerts"]


def test_a_dashboard():
    found = by_rule(
        "suspicious-promql", obj("ConfigMap", "board", data={"a.json": json.dumps({"expr": 'up{job="a|b"}'})})
    )
    assert found == ["warning suspicious-promql[literal-pattern] board"]

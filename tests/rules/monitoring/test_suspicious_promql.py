"""The rule `suspicious-promql`."""

import json

import pytest

from helpers import NS, coded, commit_all, namespace, obj, write
from samples import account, alerting, broken, by_rule, in_update_alone, rule_group, said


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
    found = by_rule("suspicious-promql", alerting("apiserver_longrunning_gauge > 1"), release="4.9")
    assert found == []


@pytest.mark.parametrize(("release", "lacking"), [("4.10", "the next release"), ("4.11", "release 4.11")])
def test_a_metric_is_reported_from_its_last_release(release, lacking):
    by_rule("suspicious-promql", alerting("apiserver_longrunning_gauge > 1"), release=release)
    assert said("suspicious-promql") == [
        f'the expression of "Dark" uses apiserver_longrunning_gauge, which {lacking} does not have'
    ]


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


def test_a_series_that_is_nearly_a_recorded_one():
    def using(name):
        recording = {"record": "lamp:brightness:rate5m", "expr": "sum(up)"}
        return by_rule("suspicious-promql", rule_group(recording, {"alert": "Dark", "expr": f"{name} == 0"}))

    assert using("lamp:brightnes:rate5m") == ["warning suspicious-promql[unknown-series] alerts"]
    assert using("lamp:brightness:rate5m") == using("lamp:brightness:rate1h") == using("node:cpu:sum") == []


def test_only_classic_buckets_need_their_label():
    def quantile(inner):
        return by_rule("suspicious-promql", alerting(f"histogram_quantile(0.9, {inner}) > 1"))

    assert quantile("sum(rate(lamp_seconds_bucket[5m]))") == ["warning suspicious-promql[lost-label] alerts"]
    assert quantile("sum(rate(lamp_seconds[5m]))") == quantile("sum by (le) (rate(lamp_seconds_bucket[5m]))") == []


def doubts(*expressions):
    rules = [{"alert": "Dark", "expr": expression} for expression in expressions]
    return by_rule("suspicious-promql", rule_group(*rules))


def test_each_sign_of_a_pattern():
    assert doubts('lamp{room="hall.*"} == 1') == ["warning suspicious-promql[literal-pattern] alerts"]
    assert doubts('lamp{room="hall.+"} == 1') == ["warning suspicious-promql[literal-pattern] alerts"]
    assert doubts('lamp{room=~"a|b", state="a | b"} == 1') == []


def test_a_rule_that_does_not_parse_hides_no_other():
    assert doubts("sum(", "etcd_object_counts > 1") == ["warning suspicious-promql[removed-name] alerts"]


def test_a_removed_name_must_be_a_whole_word_of_its_own_metric():
    assert doubts("lamp_etcd_object_counts > 1", 'lamp{requestKind="a"} > 1') == []
    assert doubts('apiserver_x{requestKind="a"} > 1') == ["warning suspicious-promql[removed-name] alerts"]


def test_a_series_that_is_recorded_beside_one_that_is_nearly_alike():
    records = [{"record": name, "expr": "lamp"} for name in ("room:lamps:sum", "room:lamp:sum")]
    assert by_rule("suspicious-promql", rule_group(*records, {"alert": "Dark", "expr": "room:lamp:sum < 1"})) == []


def test_bool_is_usual_in_a_recording_rule():
    assert by_rule("suspicious-promql", rule_group({"record": "room:lit:bool", "expr": "lamp > bool 0"})) == []
    assert doubts("sum by (room) (lamp)", "time()") == []


def test_only_a_sum_over_time_of_a_plain_counter_is_a_mistake():
    assert doubts("sum_over_time(lamp_total[5m]) > 1") == ["warning suspicious-promql[counter] alerts"]
    assert doubts("rate(lamp_total[5m]) > 1", "delta(lamp_watts[5m]) > 1", "delta(room:lamp_total[5m]) > 1") == []
    assert doubts("delta(lamp_total[5m:1m]) > 1", 'delta({room="a"}[5m]) > 1') == []


def test_only_a_quantile_needs_the_buckets_label():
    assert doubts("abs(sum(lamp_bucket)) > 1") == []


def test_a_scalar_has_no_labels_to_match():
    assert doubts('2 * lamp{room="a"} > 1') == []


def test_only_a_fallback_after_or_must_match():
    assert doubts('sum(lamp) or 0 * bulb{room="a"}') == ["warning suspicious-promql[no-match] alerts"]
    assert (
        doubts('sum(lamp) or bulb{room="a"}', 'sum(lamp) or 2 * bulb{room="a"}', 'sum(lamp) or 0 + bulb{room="a"}')
        == []
    )
    assert doubts('sum(lamp) or 0 * absent(bulb{room="a"})') == []


def test_a_count_is_never_zero():
    assert doubts("count(lamp) == 0") == ["warning suspicious-promql[never-fires] alerts"]
    assert doubts("count(lamp) > 0", "sum(lamp) == 0", "(count(lamp) or vector(0)) < 1") == []
    assert by_rule("suspicious-promql", rule_group({"record": "a:b", "expr": "count(lamp) == 0"})) == []


def test_a_namespace_that_is_nearly_a_known_one():
    assert doubts(f'lamp{{namespace="{NS}s"}}') == ["warning suspicious-promql[namespace] alerts"]
    assert doubts(f'lamp{{namespace="{NS}"}}', 'lamp{namespace="unrelated"}') == []
    assert by_rule("suspicious-promql", account(namespace=NS + "s"), alerting(f'lamp{{namespace="{NS}s"}}')) == []
    assert (
        by_rule(
            "suspicious-promql",
            namespace(name=NS + "s"),
            namespace(name="openshift-sdx"),
            alerting(f'a{{namespace="{NS}s"}} or b{{namespace="openshift-sdn"}}'),
        )
        == []
    )


def recording(name, *users):
    return rule_group(
        {"record": name, "expr": "sum(lamp_lit)"}, *({"alert": "Dark", "expr": f"{u} < 1"} for u in users)
    )


def test_a_recording_rule_is_renamed_under_its_users():
    before, unknown = [recording("lamp:lit:sum", "lamp:lit:sum")], "warning suspicious-promql[unknown-series]"
    dashboard = obj("ConfigMap", "graphs", data={"a.json": '{"expr": "lamp:lit:sum"}'})
    renamed = [recording("cluster:lamps:count", "lamp:lit:sum"), dashboard]
    assert in_update_alone("suspicious-promql", before, renamed) == [f"{unknown} alerts", f"{unknown} graphs"]
    assert in_update_alone("suspicious-promql", before, [recording("lamp:lit:summ", "lamp:lit:sum")]) == [
        f"{unknown} alerts"
    ]
    assert in_update_alone("suspicious-promql", before, [recording("cluster:lamps:count", "cluster:lamps:count")]) == []
    assert in_update_alone("suspicious-promql", before, [*renamed, broken("PrometheusRule")]) == []


@pytest.mark.parametrize(("name", "count"), [("lamps_lit", 1), ("${NAME}", 0)])
def test_a_change_renames_an_operands_recording_rule(name, count):
    write("assets", [recording("lamp:lit:sum", "lamp:lit:sum")])
    commit_all()
    write("assets", [recording(name, "lamp:lit:sum")])
    assert len(coded("--since", "HEAD", "--select", "suspicious-promql")) == count


def test_a_list_of_selectors_names_a_series_that_is_gone():
    listing = obj("ConfigMap", "telemetry", data={"a.yaml": "- '{__name__=\"lamp:lit:sum\"}'"})
    found = in_update_alone("suspicious-promql", [recording("lamp:lit:sum")], [recording("lamps:count"), listing])
    assert found == ["note suspicious-promql[unknown-series] telemetry"]

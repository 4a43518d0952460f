"""One cause is reported once."""

import json
from pathlib import Path

from helpers import NS, cli, findings, in_payload, namespace, obj, summary, write, write_payload
from payload_lint.engine.triage.baseline import FORMAT_VERSION
from samples import NO_PROFILE, account

STRAY = [obj("ClusterRole", name, namespace=NS) for name in ("one", "two", "three")]


def test_warnings_of_one_cause_are_one_finding():
    (only,) = findings(write_payload("p", [namespace(), *STRAY]))
    assert only["message"].endswith("(and 2 more like it)")
    assert len(only["related"]) == 2


def test_a_baseline_holds_each_member():
    cli(write_payload("p", [namespace(), *STRAY]), "--write-baseline", "b.json")
    content = json.loads(Path("b.json").read_text())
    assert (content["version"], len(content["findings"])) == (FORMAT_VERSION, 3)


def test_an_ignore_takes_out_one_member():
    write(".", {".payload-lint.yaml": "version: 1\nignore: [{rule: namespace-scope, name: one, reason: x}]"})
    (only,) = findings(write_payload("p", [namespace(), *STRAY]))
    assert (only["object"]["name"], len(only["related"])) == ("two", 1)


def test_errors_stay_apart():
    assert len(in_payload([account(NO_PROFILE, name) for name in ("one", "two")])) == 2


def test_a_rule_that_is_asked_for_by_name_reports_each_object():
    assert len(in_payload(STRAY, "4.20", "--select", "namespace-scope")) == 3


def test_what_would_follow_is_listed_under_the_exclusion():
    (finding,) = findings(write_payload("p", [obj("ClusterRole", "idle", NO_PROFILE, colour="amber")]))
    assert finding["rule"] == "missing-profile"
    assert "if it were applied" in str(finding["related"])
    assert [one["rule"] for one in findings("p", "--select", "missing-profile,unknown-field")].count(
        "unknown-field"
    ) == 1


HOMELESS = [account(None, name, namespace="openshift-absent") for name in ("one", "two", "three")]


def test_a_group_is_one_finding_at_any_level_and_one_entry_of_a_baseline():
    (only,) = findings(write_payload("p", [namespace(), *HOMELESS]), "--select", "missing-dependency")
    assert (only["severity"], len(only["related"])) == ("error", 2)
    cli("p", "--write-baseline", "b.json")
    assert len(json.loads(Path("b.json").read_text())["findings"]) == 1
    assert findings("p", "--baseline", "b.json") == []
    assert summary("p", "--baseline", "b.json")["baselined"] == 1


def test_an_ignore_takes_out_one_object_of_a_group():
    write(".", {".payload-lint.yaml": "ignore: [{rule: missing-dependency, name: one, reason: x}]"})
    (only,) = findings(write_payload("p", [namespace(), *HOMELESS]))
    assert (only["object"]["name"], len(only["related"])) == ("two", 1)


def test_a_group_is_new_if_one_of_its_objects_is():
    old = write_payload("old", [namespace(), *HOMELESS[:2]])
    assert findings(write_payload("same", [namespace(), *HOMELESS[:2]]), "--since", old) == []
    (only,) = findings(write_payload("p", [namespace(), *HOMELESS]), "--since", old)
    assert (only["object"]["name"], len(only["related"])) == ("one", 2)

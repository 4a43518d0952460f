"""One cause is reported once."""

import json
from pathlib import Path

from helpers import NS, cli, findings, in_payload, namespace, obj, write, write_payload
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

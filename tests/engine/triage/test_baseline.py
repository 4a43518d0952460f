"""Baselines."""

import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest

from helpers import (
    CAPABILITY,
    NS,
    ROOT,
    brief,
    cli,
    in_component,
    load,
    namespace,
    obj,
    refusal,
    summary,
    write,
    write_payload,
)
from payload_lint import Finding, rule
from payload_lint.engine.running.execution import run_rules
from payload_lint.engine.running.registry import all_rules
from payload_lint.engine.triage.baseline import Accepted, subtract
from samples import UNGATED_SECRETS, overriding

WORDED = (
    "alert-convention,change-not-applied,contradictory-schema,overrides,rbac-wildcard,suspicious-alert-text,"
    "suspicious-promql,unevictable-pod,unlisted-object"
)


@pytest.mark.parametrize("release", ["4.20", "4.21"])
@pytest.mark.parametrize("baseline", ["baseline.json", "../../v3/baseline.json"])
def test_a_baseline_that_held_sentences_still_matches_in_any_release(baseline, release):
    os.chdir(ROOT / "testdata/formats/v2/worded")
    inputs = ("manifests", "--previous", "previous", "--overrides", "overrides.yaml", "--release", release)
    stored = json.loads(Path(baseline).read_text())["findings"]
    assert brief(*inputs, "--select", WORDED, "--baseline", baseline) == []
    assert summary(*inputs, "--select", WORDED, "--baseline", baseline)["baselined"] == sum(e["count"] for e in stored)


@pytest.mark.parametrize(("kind", "reported"), [("Secret", 0), ("ConfigMap", 1)])
def test_what_an_older_version_hid_matches_any_text(kind, reported):
    detail = 'overrides.json:Secret "<hidden>/<hidden>"'
    entry = {"rule": "override-unmatched", "object": None, "detail": detail, "code": "no-match", "severity": "warning"}
    write(".", {"b.json": {"version": 2, "findings": [entry | {"count": 1}]}})
    payload = write_payload("p", {"0000_50_lamp_00.yaml": [namespace()]}, "4.20")
    flags = ("--select", "override-unmatched", "--baseline", "b.json", *overriding({"kind": kind}))
    assert len(brief(payload, *flags)) == reported


def test_no_fingerprint_holds_a_word_that_is_not_a_name_or_a_key():
    os.chdir(ROOT / "testdata/formats/v2/worded")
    texts = "".join(path.read_text() for path in Path().rglob("*.yaml")) + " ".join(
        all_rules()["alert-convention"].codes
    )
    for entry in json.loads(Path("../../v3/baseline.json").read_text())["findings"]:
        assert [
            word for word in re.findall(r"\w+", entry["detail"].removeprefix("overrides.yaml")) if word not in texts
        ] == []


def test_a_baseline_survives_renames_moves_and_extraction():
    write("manifests", UNGATED_SECRETS)
    assert cli("--write-baseline", "baseline.json").code == 0
    moved = {
        "0000_50_lamp_00.yaml": UNGATED_SECRETS["00.yaml"],
        "0000_50_lamp_x.yaml": [obj("Secret", "new", type="Opaque"), *UNGATED_SECRETS["10.yaml"][::-1]],
    }
    assert brief(write_payload("p", moved, "5.0"), "--baseline", "baseline.json") == ["error missing-capability new"]
    write("manifests", {"10.yaml": UNGATED_SECRETS["10.yaml"][0]})
    outcome = cli("--baseline", "baseline.json")
    assert outcome.code == 0 and "1 in the baseline" in outcome.out and "1 finding" in outcome.err


def with_capability(name, *flags):
    return in_component([obj("Secret", "s", {CAPABILITY: name}, namespace="default")], *flags)


def test_an_entry_accepts_its_own_code_at_its_level_or_below():
    newest, accepted = ("--release", "5.0"), ("--baseline", "baseline.json")
    with_capability("Lighting", *newest, "--write-baseline", "baseline.json")
    assert with_capability("Lighting", *newest, *accepted) == []
    assert with_capability("Lighting", *accepted) == ["error invalid-annotation[unknown-name] s"]
    with_capability("Lighting", "--write-baseline", "baseline.json")
    assert with_capability("Lighting", *newest, *accepted) == []
    assert with_capability("console", *accepted) == ["error invalid-annotation[misspelt-name] s"]


def test_raising_a_rule_in_the_config_does_not_bring_back_what_was_accepted():
    stray = [obj("ClusterRole", "r", namespace=NS)]
    in_component(stray, "--write-baseline", "baseline.json")
    write(".", {".payload-lint.yaml": "rules: {namespace-scope: error}"})
    assert (in_component(stray), in_component(stray, "--baseline", "baseline.json")) == (
        ["error namespace-scope[stray] r"],
        [],
    )


def test_a_stored_baseline_of_version_2_opens_whole():
    os.chdir(ROOT / "testdata/formats/v1")
    assert summary("--baseline", "../v2/baseline.json")["baselined"] == 2


def test_version_2_needs_the_code():
    write("manifests", [namespace()])
    write(".", {"b.json": {"version": 2, "findings": [{"rule": "a", "object": None, "detail": "", "count": 1}]}})
    assert 'the key "code" is missing' in refusal("--baseline", "b.json")


def test_what_only_this_version_hides_still_matches():
    secret = obj("Secret", "a", stringData={"key": "made-up-value"})

    @rule("telling", "warning")
    def telling(payload):
        (manifest,) = payload.live
        yield Finding(manifest["stringData"]["key"], "it is set", fingerprint="is made-up-value")

    payload = load(write("manifests", [secret]))
    (diagnostic,) = run_rules(payload, [telling], {})
    assert diagnostic.key[2] == "is <hidden>"
    for detail, left in (("is made-up-value", []), ("has made-up-value", [diagnostic])):
        stored = Counter([Accepted("telling", payload.live[0].identity, detail)])
        assert subtract([diagnostic], stored)[0] == left

"""Baselines."""

import os

from helpers import (
    CAPABILITY,
    NS,
    ROOT,
    brief,
    cli,
    in_component,
    namespace,
    obj,
    refusal,
    summary,
    write,
    write_payload,
)
from samples import UNGATED_SECRETS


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

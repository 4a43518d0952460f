"""Nothing is passed over in silence."""

import json

import pytest

from helpers import (
    BOTH,
    FEATURE_GATE,
    HOSTED,
    STANDALONE,
    brief,
    cli,
    findings,
    namespace,
    obj,
    summary,
    write,
    write_payload,
)
from payload_lint.model.conditions import solver
from samples import BROKEN, account


@pytest.mark.parametrize(
    ("files", "flags", "notice"),
    [
        ({"manifests/old/deep/a.yaml": account()}, (), "subdirectory: manifests/old/"),
        ({"payload-lint.yaml": ""}, (), "payload-lint.yaml is not used"),
        ({".payload-lint.yaml": "version: 1", ".payload-lint.yml": ""}, (), ".payload-lint.yml is not used"),
        ({".payload-lint-baseline.json": ""}, (), "give --baseline"),
        ({"o.json": "[]"}, ("--overrides", "o.json"), "holds no overrides"),
        ({"o.json": '[{"name": "a", "unmanged": true}]'}, ("--overrides", "o.json"), 'did you mean "unmanaged"'),
        ({"old/a.yaml": account()}, ("--previous", "old", "--select", "syntax"), "check --previous is selected"),
        ({}, ("manifests", "--insecure"), "no image is named"),
        ({}, ("--group-by", "component", "--format", "json"), "only the text format"),
    ],
)
def test_what_is_not_used_is_mentioned(files, flags, notice):
    write("manifests", {"0.yaml": namespace(), "docs/README.md": ""})
    assert cli().err == ""
    write(".", files)
    assert notice in cli(*flags).err


def test_a_config_named_yml():
    write(".", {"deploy/0.yaml": BROKEN, ".payload-lint.yml": "paths: [deploy]"})
    assert brief() == ["error missing-capability lamp"]


def test_an_analysis_that_gives_up_says_so(monkeypatch):
    monkeypatch.setattr(solver, "_MOST_STEPS", 4)
    variants = [namespace({FEATURE_GATE: f"-A{n},-B{n}"}) for n in range(6)]
    write_payload("p", [*variants, account()], "5.0")
    *_, scope, outcome = cli("p", "--select", "needs").out.splitlines()
    assert "Given up: the search over feature gates" in scope and "incomplete" in outcome


@pytest.mark.parametrize(("test", "profile"), [("ne", STANDALONE), ("eq", HOSTED)])
def test_a_template_is_checked_for_each_profile(test, profile):
    name = "0000_00_cluster-version-operator_0.yaml"
    head = json.dumps(obj("ConfigMap", "a", BOTH, namespace="default")["metadata"], indent=1)
    branches = (
        f'{{{{ if {test} .ClusterProfile "{HOSTED}" }}}}\n  watts: 40\n{{{{ else }}}}\n  watts: "40"\n{{{{ end }}}}\n'
    )
    write(
        "manifests",
        {name: f"apiVersion: v1\nkind: ConfigMap\nmetadata: {head}\ndata:\n{branches}"},
    )
    (finding,) = findings()
    assert finding["severity"] == "error" and "watts" in finding["message"] and summary()["objects"] == 1
    plan = json.loads(cli("plan", "--profile", profile, "--format", "json").out)
    assert len(plan["manifests"]) == 1

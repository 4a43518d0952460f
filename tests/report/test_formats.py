"""Each format is read back by a schema or a real consumer, with hostile text in names and paths."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import junitparser
import pytest
from jsonschema import Draft202012Validator
from sarif_pydantic import Sarif

from helpers import CAPABILITY, cli, commit_all, findings, namespace, obj, write
from payload_lint.engine.running.registry import all_rules
from payload_lint.read.files.formats import published_schema

HOSTILE = "a<b>&]]>\x1b[2J\n::error::[x](y){0}%0A\u202e"
PATH = "sub dir/manifests/é, 1.yaml"


@pytest.fixture(autouse=True)
def _repository(_alone):
    write(".", {"sub dir/manifests/00.yaml": namespace({CAPABILITY: "Console"}), PATH: obj("Role", HOSTILE)})
    commit_all()
    os.chdir("sub dir")


@pytest.mark.parametrize("name", ["config", "baseline", "index", "report"])
def test_published_schemas_are_schemas(name):
    assert Draft202012Validator.check_schema(published_schema(name)) is None


def test_json():
    report = json.loads(cli("--format", "json").out)
    Draft202012Validator(published_schema("report")).validate(report)
    assert report["findings"][0]["object"]["name"] == HOSTILE


def test_text_cannot_drive_a_terminal():
    for outcome in (cli(), cli("why", f"Role/{HOSTILE}"), cli("why", "Role/a"), cli("plan")):
        assert not re.search("[\x1b\u202e]|^::", outcome.out + outcome.err, re.MULTILINE)


def test_sarif():
    (run,) = Sarif.model_validate_json(cli("--format", "sarif").out).runs
    result = next(result for result in run.results if result.rule_id == "missing-capability")
    assert run.tool.driver.rules[result.rule_index].id == result.rule_id
    place = result.locations[0].physical_location
    assert unquote(place.artifact_location.uri) == PATH and " " not in place.artifact_location.uri
    line = Path("..", PATH).read_text().splitlines()[place.region.start_line - 1]
    assert line[place.region.start_column - 1 : place.region.end_column - 1] == '"annotations"'
    assert "\\[x\\](y){{0}}" in result.message.text


def test_junit_has_a_case_for_every_rule(monkeypatch):
    monkeypatch.setenv("ARTIFACT_DIR", "artifacts")
    outcome = cli()
    (suite,) = junitparser.JUnitXml.fromfile("artifacts/junit_payload-lint.xml")
    cases = {case.name.removeprefix("[payload-lint] "): case for case in suite}
    assert outcome.code == 1 and set(cases) == {name for name, rule in all_rules().items() if rule.default}
    assert "a<b>&]]>" in cases["missing-capability"].result[0].text
    assert cases["unloadable"].is_passed and cases["change-not-applied"].is_skipped
    assert (suite.tests, suite.failures) == (len(cases), 2)


def test_github_commands_stay_one_to_a_finding():
    lines = cli("--format", "github").out.splitlines()
    parsed = [re.fullmatch(r"::error ((?:\w+=[^,:]*,?)+)::(.*)", line) for line in lines]
    assert len(parsed) == len(findings())
    assert unquote(dict(pair.split("=") for pair in parsed[0][1].split(","))["file"]) == PATH
    assert "{0}%0A" in unquote(parsed[0][2])


def test_several_reports_in_one_run():
    outcome = cli("--output", "json=out/a.json", "--output", "sarif=out/a.sarif")
    assert "error[" in outcome.out
    assert Path("out/a.json").read_text() == cli("--format", "json").out
    assert Path("out/a.sarif").read_text() == cli("--format", "sarif").out

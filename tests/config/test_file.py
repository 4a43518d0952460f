"""The config file."""

import json
import shutil

import pytest

from helpers import ROOT, cli, findings, refusal, write
from samples import UNGATED_SECRETS

ONE, TWO = "error missing-capability one", "error missing-capability two"


def configured(text):
    write("manifests", UNGATED_SECRETS)
    write(".", {".payload-lint.yaml": text})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("relaese: '4.20'", 'unknown key "relaese"; did you mean "release"?'),
        ("ignore: [{rule: needs, reasn: x}]", 'ignore[0]: unknown key "reasn"; did you mean "reason"?'),
        ("ignore: [{rule: needs}]", 'the key "reason" is missing'),
        ("ignore: [{rule: neds, reason: x}]", 'did you mean "needs"?'),
        ("release: 4.20", "a release in quotes"),
        ("rules: {needs: fatal}", "is not one of"),
        ("paths: [nowhere]", "matches nothing"),
        ("version: 2", "needs a newer payload-lint"),
        ("select: [a]\nselect: [b]", "appears twice"),
        ("- a", "expected a mapping"),
        ("a: [", "invalid YAML"),
    ],
)
def test_mistakes_are_named(text, words):
    configured(text)
    assert words in refusal()


def each_by_itself():
    """Each finding as `brief` gives it, and one for each Secret that is merged into it."""
    for finding in findings():
        merged = [place for place in finding["related"] if place["object"]["kind"] == "Secret"]
        for place in (finding, *merged):
            yield f"{finding['severity']} {finding['rule']} {(place['object'] or {}).get('name', '-')}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", [ONE, TWO]),
        ("rules: {needs: off}", []),
        ("rules: {missing-capability: note, needs: off}", [ONE.replace("error", "note"), TWO.replace("error", "note")]),
        ("select: [syntax]", []),
        ("ignore: [{rule: needs, kind: Secret, name: 'o*', reason: known}]", [TWO]),
        ("ignore: [{rule: missing-capability, path: 'manifests/1*', reason: known}]", []),
        ("ignore: [{rule: missing-capability, name: three, reason: known}]", ["warning unused-ignore -", ONE, TWO]),
        ("ignore: [{rule: missing-tombstone, reason: it did not run}]", [ONE, TWO]),
    ],
)
def test_settings(text, expected):
    configured(text)
    assert sorted(each_by_itself()) == sorted(expected)


def test_flags_beat_the_file():
    configured("fail-on: never\nrules: {needs: off}")
    assert (cli("--select", "needs").code, cli("--select", "needs", "--fail-on", "error").code) == (0, 1)


def test_stored_files_of_version_1_open_whole():
    """These files stand for what users have stored. Never edit them; add those of a new version beside them."""
    shutil.copytree(ROOT / "testdata/formats/v1", ".", dirs_exist_ok=True)
    summary = json.loads(cli("--format", "json").out)["summary"]
    counts = {key: summary[key] for key in ("errors", "warnings", "notes", "ignored", "baselined", "index_date")}
    assert counts == {"errors": 0, "warnings": 1, "notes": 0, "ignored": 1, "baselined": 1, "index_date": "2026-12-25"}

"""The config file, ignores and baselines."""

import json
import shutil
from importlib.metadata import entry_points

import pytest

from helpers import CAPABILITY, ROOT, brief, cli, namespace, obj, refusal, write, write_payload
from payload_lint.engine import registry

FILES = {"00.yaml": namespace({CAPABILITY: "Console"}), "10.yaml": [obj("Secret", "one"), obj("Secret", "two")]}
ONE, TWO = "error missing-capability one", "error missing-capability two"


def configured(text):
    write("manifests", FILES)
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
    assert brief() == expected


def test_flags_beat_the_file():
    configured("fail-on: never\nrules: {needs: off}")
    assert (cli("--select", "needs").code, cli("--select", "needs", "--fail-on", "error").code) == (0, 1)


def test_a_comment_covers_its_own_document():
    write("manifests", FILES)
    first, second = (json.dumps(secret) for secret in FILES["10.yaml"])
    write("manifests", {"10.yaml": f"# payload-lint: ignore[missing-capability] known\n---\n{first}\n---\n{second}\n"})
    assert brief() == [TWO]
    quoted = json.dumps(obj("Secret", "one", {"a": "# payload-lint: ignore[needs]"}))
    write("manifests", {"10.yaml": f"---\n{quoted}\n---\n{second} # payload-lint: ignore[needs, neds]\n"})
    assert brief() == [ONE, "warning unused-ignore -"]


def test_a_baseline_survives_renames_moves_and_extraction():
    write("manifests", FILES)
    assert cli("--write-baseline", "baseline.json").code == 0
    moved = {
        "0000_50_lamp_00.yaml": FILES["00.yaml"],
        "0000_50_lamp_x.yaml": [obj("Secret", "new"), *FILES["10.yaml"][::-1]],
    }
    assert brief(write_payload("p", moved, "5.0"), "--baseline", "baseline.json") == ["error missing-capability new"]
    write("manifests", {"10.yaml": FILES["10.yaml"][0]})
    outcome = cli("--baseline", "baseline.json")
    assert outcome.code == 0 and "1 in the baseline" in outcome.out and "1 finding" in outcome.err


def test_stored_files_of_version_1_open_whole():
    """These files stand for what users have stored. Never edit them; add those of a new version beside them."""
    shutil.copytree(ROOT / "testdata/formats/v1", ".", dirs_exist_ok=True)
    summary = json.loads(cli("--format", "json").out)["summary"]
    counts = {key: summary[key] for key in ("errors", "warnings", "notes", "ignored", "baselined", "index_date")}
    assert counts == {"errors": 0, "warnings": 1, "notes": 0, "ignored": 1, "baselined": 1, "index_date": "2026-12-25"}


def test_entry_points_are_those_that_importlib_finds():
    assert set(registry.entry_points()) == {(entry.name, entry.value) for entry in entry_points(group=registry.GROUP)}

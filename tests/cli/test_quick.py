"""The short cuts around typer and jsonschema."""

import re
import subprocess
import sys

import pytest
import typer
from jsonschema import Draft202012Validator

from helpers import cli, write
from payload_lint.cli import app, quick
from payload_lint.read.files.formats import plainly_fits, published_schema
from samples import BROKEN

VALUES = [None, True, 1, 1.0, "", "4.20", "off", [], ["a"], [1], [{}], [{"path": "a"}], {}, {"a": False}, {"a": 0}]


def test_it_knows_the_flags_that_typer_does():
    options = [p for p in typer.main.get_command(app.app).commands["check"].params if p.opts[0].startswith("--")]
    names = {p.opts[0][2:]: p for p in options}
    assert set(quick.SWITCHES) == {name for name, p in names.items() if p.is_flag}
    assert set(quick.REPEATABLE) == {name for name, p in names.items() if p.multiple}
    assert {*quick.SWITCHES, *quick.REPEATABLE, *quick.SINGLE} == names.keys()
    help_text = cli("check", "--help").out
    assert all(
        re.search(rf"--{name} \W{re.escape('|'.join(choices))}\W", help_text) for name, choices in quick.CHOICES.items()
    )


@pytest.mark.parametrize("line", ["", "a b", "check a --fix --release=4.20", "--select a --select b,c d --format json"])
def test_it_reads_what_typer_would(line, monkeypatch):
    seen = []
    monkeypatch.setattr(app.checking, "check", lambda *arguments: seen.append(arguments) or 0)
    app.checking.check_with(quick.quick_flags(line.split()))
    app.dispatch(line.split() or ["check"])
    assert seen[0] == seen[1]


@pytest.mark.parametrize(
    "line", ["-h", "plan", "--format xml", "--release", "--fix=1", "-- -a", "--release --fix", "--fx"]
)
def test_the_rest_is_left_to_typer(line):
    assert quick.quick_flags(line.split()) is None


def test_a_gate_imports_neither_typer_nor_jsonschema():
    write(
        ".", {"manifests/0.yaml": BROKEN, ".payload-lint.yaml": "version: 1\npaths: [manifests]\nrules: {apply: note}"}
    )
    cli("--write-baseline", "b.json")
    loaded = "print({'typer', 'jsonschema'} & {*sys.modules})"
    program = f"from payload_lint.cli import run; import sys; run(sys.argv[1:]); {loaded}"
    done = subprocess.run([sys.executable, "-c", program, "--baseline", "b.json"], capture_output=True, text=True)
    assert done.stdout.endswith("set()\n")


@pytest.mark.parametrize("value", VALUES)
def test_the_quick_pass_accepts_nothing_that_jsonschema_refuses(value):
    schema = published_schema("config")
    for content in ({key: value} for key in (*schema["properties"], "other")):
        assert Draft202012Validator(schema).is_valid(content) or not plainly_fits(content, schema), content

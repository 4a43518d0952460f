"""Where reports and baselines are written."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from helpers import PROGRAM, cli, namespace, program, refusal, write, write_payload
from payload_lint import report
from samples import BROKEN, account


@pytest.fixture(autouse=True)
def inputs(_alone):
    write(
        ".",
        {
            "manifests/0.yaml": BROKEN,
            "elsewhere/1.yaml": account(),
            ".payload-lint.yaml": "version: 1",
            "o.json": "[]",
            "notes.txt": "mine",
        },
    )
    os.symlink("manifests/0.yaml", "link.json")


def shell(line):
    return subprocess.run([program("bash"), "-c", line, "bash", *PROGRAM], capture_output=True, text=True)


@pytest.mark.parametrize("path", ["manifests/0.yaml", "link.json", "elsewhere/1.yaml", ".payload-lint.yaml", "o.json"])
@pytest.mark.parametrize("flag", ["--write-baseline=", "--output=json="])
def test_an_input_is_never_overwritten(flag, path):
    before = Path(path).read_bytes()
    assert "not overwritten" in refusal(flag + path, "--overrides", "o.json")
    assert Path(path).read_bytes() == before


def test_a_baseline_replaces_only_a_baseline():
    assert "is not a baseline" in refusal("--write-baseline", "notes.txt")
    assert [cli("--write-baseline", "b.json").code for _ in range(2)] == [0, 0]
    assert "not overwritten" in refusal("--baseline", "b.json", "--output", "json=b.json")


def test_an_index_is_not_written_onto_its_payload():
    assert "not overwritten" in refusal("index", write_payload("p", [namespace()]), "-o", "p/release-metadata")


def test_two_outputs_to_one_file():
    assert "two outputs" in refusal("--output", "json=r", "--output", "sarif=./r")


def test_one_failure_loses_no_other_report(monkeypatch):
    monkeypatch.setitem(report.FORMATS, "sarif", lambda result: 1 / 0)
    outcome = cli("--output", "sarif=a", "--output", "json=notes.txt/b", "--output", "html=c")
    assert outcome.code == 2 and "missing-capability" in outcome.out and Path("c").exists()
    assert "sarif report crashed" in outcome.err and "notes.txt/b: cannot write" in outcome.err


@pytest.mark.parametrize("redirect", ["/dev/stdout", "/dev/fd/3 3>&1 >/dev/null", "/dev/stderr 2>&1"])
def test_a_stream_is_written_to(redirect):
    shell(f'{{ echo first; "$@" --output github={redirect}; echo last; }} >log')
    lines = Path("log").read_text().splitlines()
    assert (lines[0], lines[-1]) == ("first", "last") and "::manifests/0.yaml:" in lines[1]


def test_closed_streams():
    assert "standard output is closed" in shell('"$@" >&-').stderr
    for redirect in ("2>&-", "2>/dev/full"):
        quiet = shell(f'"$@" --format json {redirect}')
        assert quiet.returncode == 1 and json.loads(quiet.stdout)["findings"]

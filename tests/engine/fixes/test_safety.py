"""Fixes never harm."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import (
    CAPABILITY,
    DELETE,
    FEATURE_SET,
    GONE,
    INCLUDE,
    STANDALONE,
    cli,
    commit_all,
    crd,
    findings,
    git,
    image_references,
    namespace,
    obj,
    write,
)
from payload_lint.cli import fixing
from samples import CONSOLE, NO_PROFILE, account, policy

UNQUOTED = {INCLUDE + STANDALONE: True}


def fixed(files, *flags):
    """What a plain --fix says, and the names of the files that it changes."""
    before = {path.name: path.read_bytes() for path in write("manifests", files).iterdir()}
    outcome = cli("--release", "4.20", "--fix", *flags)
    return outcome, sorted(p.name for p in Path("manifests").iterdir() if p.read_bytes() != before.get(p.name))


@pytest.mark.parametrize(
    "manifest",
    [
        namespace({DELETE: True}, "old"),
        namespace(GONE | UNQUOTED, "old"),
        namespace({DELETE: True} | UNQUOTED, "old"),
        namespace(GONE | {CAPABILITY: "console"}, "old"),
        policy("deny", UNQUOTED),
        policy("deny", {DELETE: "false"}),
        policy("deny") | {"metadata": policy("deny")["metadata"] | {"labels": {"a": 1}}},
        obj("ResourceQuota", "small", {FEATURE_SET: "default"}),
    ],
    ids=range(8),
)
def test_a_fix_that_deletes_or_restricts_is_not_safe(manifest):
    outcome, changed = fixed([namespace(), manifest, account(UNQUOTED)])
    assert changed == ["02.yaml"] and "--unsafe-fixes would try" in outcome.err
    assert {finding["fix"] for finding in findings("--release", "4.20")} - {None} == {"unsafe"}
    assert fixed({}, "--unsafe-fixes")[1] == ["01.yaml"]


@pytest.mark.parametrize("flags", [(), ("--select", "namespace-scope,annotation-not-string")])
def test_a_fix_that_brings_an_error_is_skipped_with_the_reason(flags):
    twins = [obj("ClusterRole", "r", namespace=name) for name in ("default", "kube-system")]
    outcome, changed = fixed([twins, account(UNQUOTED, namespace="default")], *flags)
    assert "01.yaml" in changed and re.search("Not fixed: .* a new error, unloadable", outcome.err)
    assert cli("--release", "4.20").code == 0


def test_an_error_that_the_next_pass_repairs_does_not_count():
    _, changed = fixed([namespace(CONSOLE), account(NO_PROFILE)], "--unsafe-fixes")
    assert changed == ["01.yaml"] and findings("--release", "4.20") == []


def test_a_file_that_changed_meanwhile_is_left_alone(monkeypatch):
    fix = fixing.fix
    monkeypatch.setattr(
        fixing, "fix", lambda *arguments: (fix(*arguments), write("manifests", {"01.yaml": "# mine"}))[0]
    )
    outcome, _ = fixed([namespace(UNQUOTED), account(UNQUOTED)])
    assert outcome.code == 2 and "01.yaml: it has changed" in outcome.err
    assert Path("manifests/01.yaml").read_text() == "# mine"


def test_sigterm_leaves_no_temporary_file_and_says_what_was_written():
    write("manifests", [namespace(UNQUOTED), account(UNQUOTED)])
    program = """
import os, signal
from payload_lint.cli import main
sync, calls = os.fsync, []
os.fsync = lambda fd: (calls and os.kill(os.getpid(), signal.SIGTERM), calls.append(sync(fd)))
main()"""
    done = subprocess.run([sys.executable, "-c", program, "--fix"], capture_output=True, text=True)
    assert done.returncode == 128 + signal.SIGTERM and "Already written: manifests/00.yaml." in done.stderr
    assert sorted(os.listdir("manifests")) == ["00.yaml", "01.yaml"]


def test_generated_files_are_not_edited_and_name_their_source():
    write(".", {".payload-lint.yaml": "generated: [{path: manifests, source: charts/lamp}]"})
    outcome, changed = fixed([namespace(UNQUOTED)])
    assert changed == [] and "fix charts/lamp" in outcome.err and "= generated from: charts/lamp" in outcome.out
    assert findings()[0]["generated_from"] == "charts/lamp"


@pytest.mark.parametrize("rest", [{}, {"vendor/a/0000_10_api_lamps.yaml": crd()}])
def test_the_tombstones_of_a_removed_component(rest):
    write("old", {"0000_30_lamp_0.yaml": [namespace(), account(), *rest.values()]})
    write(".", rest | {".payload-lint.yaml": {"paths": ["manifests", *rest]}})
    _, changed = fixed({"image-references": image_references()}, "--unsafe-fixes", "--previous", "old")
    assert changed == ["0000_30_lamp_zz_tombstones.yaml"] and findings("--previous", "old") == []


def test_no_tombstone_where_it_would_not_ship():
    write(".", {"old/0.yaml": [namespace(), account()], "Dockerfile": "FROM x\nCOPY manifests/00.yaml /manifests/"})
    outcome, changed = fixed([namespace()], "--unsafe-fixes", "--previous", "old")
    assert changed == [] and "would not ship; add its directory to Dockerfile" in outcome.err


def test_many_documents_in_one_file():
    many = [account(UNQUOTED, f"a{n}") for n in range(30)]
    fixed([namespace(), many])
    assert (
        Path("manifests/01.yaml").read_text()
        == (write("want", [[account(name=f"a{n}") for n in range(30)]]) / "00.yaml").read_text()
    )


@pytest.mark.parametrize("applied_in", [".", "deep"])
def test_a_patch_applies_wherever_it_was_made(applied_in, monkeypatch):
    write(".", {'deep/manifests/a "b".yaml': namespace(UNQUOTED), "hack/x": ""})
    commit_all()
    top = Path.cwd()
    monkeypatch.chdir("hack")
    (top / "fix.patch").write_text(cli("../deep/manifests", "--diff").out)
    git("apply", top / "fix.patch", cwd=top / applied_in)
    assert findings("../deep/manifests") == []


def test_an_innocent_fix_beside_a_guilty_one_is_made():
    twins = [obj("ClusterRole", "r", namespace=name, labels={"a": 1}) for name in ("default", "kube-system")]
    outcome, _ = fixed([twins])
    assert '"a": 1' not in Path("manifests/00.yaml").read_text() and "a new error, unloadable" in outcome.err

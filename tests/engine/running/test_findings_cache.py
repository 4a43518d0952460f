"""The cache never changes a result."""

import gzip
import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

import payload_lint
from helpers import CAPABILITY, PROGRAM, ROOT, cli, namespace, obj, write, write_payload
from payload_lint.engine.running import execution, findings_cache
from samples import account

ARGUMENTS = ("p", "--select", "all", "--format", "json")


@pytest.fixture(autouse=True)
def payload(_alone, monkeypatch):
    """Every rule's bad case in one payload, which counts as large."""
    monkeypatch.setattr(execution, "LARGE_PAYLOAD_BYTES", 0)
    paths = sorted(ROOT.glob("testdata/*/bad/manifests/*.yaml"))
    write_payload("p", {f"0000_50_{path.parts[-4]}_{path.name}": path.read_bytes() for path in paths})


def home():
    return Path(os.environ["XDG_CACHE_HOME"], "payload-lint")


def entries():
    return sorted(home().glob("*.json.gz"))


def test_cold_and_warm_results_are_equal(monkeypatch):
    plain = cli(*ARGUMENTS, "--no-cache")
    assert not home().exists() and plain.code == 1
    assert cli(*ARGUMENTS) == plain
    monkeypatch.setattr(execution, "_run_batch", None)
    assert cli(*ARGUMENTS) == plain


@pytest.mark.parametrize("change", ["edit", "rename", "remove", "release", "declare", "cluster"])
def test_any_change_is_seen(change):
    write_payload("q", [namespace({CAPABILITY: "Build"}), account(), account({CAPABILITY: "Lamps"}, "b")])
    before, file, flags = cli("q"), Path("q/0000_50_lamp_00.yaml"), []
    match change:
        case "edit":
            file.write_text(file.read_text().replace("Build", "Bild!"))
        case "rename":
            file.rename("q/0000_50_lamp_99.yaml")
        case "remove":
            file.unlink()
        case "release":
            flags = ["--release", "4.13"]
        case "declare":
            write(".", {".payload-lint.yaml": "declare: {capabilities: [Lamps]}"})
        case "cluster":
            flags = ["--cluster", write("c", {"i.yaml": "baseDomain: a"})]
    assert before != cli("q", *flags) == cli("q", *flags, "--no-cache")


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-3], lambda data: data[:99] + b"?" + data[100:], None]
)
def test_a_damaged_entry_is_a_miss(damage):
    plain = cli(*ARGUMENTS)
    cli("p", "--select", "syntax")
    contents = [path.read_bytes() for path in entries()]
    for path, own, other in zip(entries(), contents, contents[1:] + contents[:1], strict=True):
        path.write_bytes(damage(own) if damage else other)
    assert cli(*ARGUMENTS) == plain


def test_it_is_private_and_trusts_no_other():
    plain = cli(*ARGUMENTS)
    assert stat.S_IMODE(home().stat().st_mode) == 0o700
    shutil.rmtree(home())
    home().mkdir()
    home().chmod(0o777)
    assert cli(*ARGUMENTS) == plain and entries() == []


def test_a_place_that_cannot_be_written():
    home().write_text("a file")
    assert cli(*ARGUMENTS) == cli(*ARGUMENTS, "--no-cache")


def test_two_runs_at_once():
    write("p", {"0000_50_large_0.yaml": obj("ConfigMap", "large", data={"a": "b" * 2_000_000})})
    runs = [subprocess.Popen([*PROGRAM, *ARGUMENTS], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert {run.communicate()[0] for run in runs} == {cli(*ARGUMENTS, "--no-cache").out}
    assert entries() and not list(home().rglob("*.tmp"))


def test_it_keeps_only_the_newest_entries(monkeypatch):
    monkeypatch.setattr(findings_cache, "MOST_ENTRIES", 2)
    cli("p", "--select", "syntax")
    stray = write(home(), {"a/stray": "left by another version"}) / "a/stray"
    for family in ("images", "deletion", "order"):
        cli("p", "--select", family)
    assert len(entries()) == 2 and not stray.exists()


def test_another_python_starts_afresh(monkeypatch):
    cli(*ARGUMENTS)
    monkeypatch.setattr(findings_cache.sys, "version", "3.99.0")
    cli(*ARGUMENTS)
    assert len(entries()) == 2


def test_no_value_of_a_secret_is_kept():
    write_payload("q", [namespace(), obj("Secret", "a", data={"password": "made-up-value!"})])
    assert cli("q").code == 1
    (entry,) = entries()
    content = gzip.decompress(entry.read_bytes())
    assert b"data.password" in content and b"made-up" not in content


def test_the_api_writes_nothing():
    assert payload_lint.lint("p").findings and not home().exists()

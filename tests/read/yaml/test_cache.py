"""The cache never changes a result."""

import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

import payload_lint
from helpers import CAPABILITY, PROGRAM, ROOT, cli, namespace, obj, write, write_payload
from payload_lint.engine.running import families
from payload_lint.read.files import decoding
from payload_lint.read.yaml import cache as caching
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import MAX_DEPTH, NEWEST
from payload_lint.util import store
from samples import account

ARGUMENTS = ("p", "--select", "all", "--format", "json")


@pytest.fixture(autouse=True)
def payload(_alone, monkeypatch):
    """Every rule's bad case in one payload, which counts as large."""
    monkeypatch.setattr(families, "LEAST_BYTES", 0)
    monkeypatch.setattr(caching, "_LEAST_BYTES", 0)
    monkeypatch.setattr(caching, "_LEAST_INPUT", 0)
    paths = sorted(ROOT.glob("testdata/*/bad/manifests/*.yaml"))
    write_payload("p", {f"0000_50_{path.parts[-4]}_{path.name}": path.read_bytes() for path in paths})


def home():
    return Path(os.environ["XDG_CACHE_HOME"], "payload-lint")


def entries():
    return sorted(home().glob("*/*"))


def test_cold_and_warm_results_are_equal(monkeypatch):
    plain = cli(*ARGUMENTS, "--no-cache")
    assert not home().exists() and plain.code == 1
    assert cli(*ARGUMENTS) == plain
    monkeypatch.setattr(decoding, "decode", None)
    monkeypatch.setattr(families, "_run", None)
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
    "damage", [lambda data: b"", lambda data: data[:-3], lambda data: data.replace(b"lamp", b"pump"), None]
)
def test_a_damaged_entry_is_a_miss(damage):
    plain = cli(*ARGUMENTS)
    contents = [path.read_bytes() for path in entries()]
    for path, own, other in zip(entries(), contents, contents[1:] + contents[:1], strict=True):
        path.write_bytes(damage(own) if damage else other)
    assert cli(*ARGUMENTS) == plain


def test_it_is_private_and_trusts_no_other():
    plain = cli(*ARGUMENTS)
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (home(), *home().rglob("*"))} == {0}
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


def test_it_is_bounded(monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 32 * 4096)
    cli(*ARGUMENTS)
    assert 0 < len(entries()) <= 32


def test_another_version_starts_afresh(monkeypatch):
    caching.user_cache().put([(b"a: 1", NEWEST, decode(b"a: 1"))])
    assert caching.user_cache().get(b"a: 1", NEWEST).documents[0].value == {"a": 1}
    assert caching.user_cache().get(b"a: 1", NEWEST._replace(template=True)) is None
    monkeypatch.setattr(caching, "__version__", "99")
    assert caching.user_cache().get(b"a: 1", NEWEST) is None


@pytest.mark.parametrize(
    "text",
    [
        "a: [1, 1.0, -0.0, 1e22, 0.1, 18446744073709551615, -9223372036854775808, 99999999999999999999999]",
        "a: {b: 1, b: 2}\n---\n[\n",
        '{"a": -9223372036854775809}',
        "[" * MAX_DEPTH + "]" * MAX_DEPTH,
        '{"a": [99999999999999999999999, "\\ud800"]}',
    ],
)
def test_a_file_comes_back_as_it_was(text):
    data = text.encode()
    caching.user_cache().put([(data, NEWEST, decode(data))])
    assert repr(caching.user_cache().get(data, NEWEST)) == repr(decode(data))


def test_what_a_file_repeats_comes_back_as_one_object():
    data = b"a: &one {b: c}\nd: *one\n"
    caching.user_cache().put([(data, NEWEST, decode(data))])
    value = caching.user_cache().get(data, NEWEST).documents[0].value
    assert value["a"] is value["d"]


def test_another_python_starts_afresh(monkeypatch):
    caching.user_cache().put([(b"a: 1", NEWEST, decode(b"a: 1"))])
    monkeypatch.setattr(caching.sys, "version", "3.99.0")
    assert caching.user_cache().get(b"a: 1", NEWEST) is None


def test_a_large_run_has_written_everything_when_it_ends():
    write("p", {"0000_50_large_0.yaml": obj("ConfigMap", "large", data={"a": "b" * 3_000_000})})

    def records():
        assert subprocess.run([*PROGRAM, *ARGUMENTS], stdout=subprocess.DEVNULL).returncode == 1
        return {path: path.stat().st_ino for path in entries()}

    assert (first := records()) and records() == first


def test_the_api_writes_nothing():
    assert payload_lint.lint("p").findings and not home().exists()

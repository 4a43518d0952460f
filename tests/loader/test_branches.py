"""Which release a checkout is for."""

import pytest

from helpers import CAPABILITY, cli, commit_all, git, namespace, summary, write, write_payload


def step(branch, start=None):
    git("checkout", "-q", *(["-b", branch, start] if start else [branch]))
    git("commit", "-q", "--allow-empty", "-m", branch)


@pytest.fixture(autouse=True)
def history(_alone):
    """4.17 has no commit of its own, 4.18 has one, and 4.22 still follows main."""
    write("manifests", [namespace()])
    commit_all()
    git("branch", "release-4.17")
    step("main")
    step("release-4.18", "main")
    step("main")
    git("branch", "release-4.22")


@pytest.mark.parametrize(("start", "release"), [("release-4.17", "4.17"), ("release-4.18", "4.18"), ("main", "5.0")])
def test_the_branch_that_a_topic_was_cut_from(start, release):
    step("topic", start)
    assert summary()["release"] == release
    git("checkout", "-q", "--detach")
    assert summary()["release"] == release


@pytest.mark.parametrize("variable", ["PULL_BASE_REF", "GITHUB_BASE_REF"])
def test_the_base_branch_of_a_pull_request(variable, monkeypatch):
    monkeypatch.setenv(variable, "release-4.16")
    assert f"release 4.16 (from ${variable})" in cli().out
    assert summary("--release", "4.20")["release"] == "4.20"


def test_ci_operator_decides_on_main_and_may_lag():
    write(".", {".ci-operator.yaml": "build_root_image:\n  tag: rhel-9-golang-1.22-openshift-4.19\n"})
    write("manifests", [namespace({CAPABILITY: "Lamps"})])
    assert "release 4.19 (from .ci-operator.yaml)" in cli().out
    assert (cli().code, cli("--release", "4.19").code) == (0, 1)


@pytest.mark.parametrize("branch", ["release-4.17", "release-4.18"])
def test_a_commit_is_of_the_same_release_as_its_branch(branch):
    by_name, by_commit = (cli("--previous", ref) for ref in (branch, git("rev-parse", branch)))
    assert by_name.err == by_commit.err and "--previous skips" in by_name.err


def test_a_payload_that_names_no_release():
    outcome = cli(write_payload("p", {"0000_50_olm_00-namespace.yaml": namespace()}, "0.0"))
    assert "names no release" in outcome.err and "release 4.9" not in outcome.out

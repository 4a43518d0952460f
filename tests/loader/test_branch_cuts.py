"""Main is for the first release whose branch has not been cut."""

import os
from pathlib import Path

import pytest

from helpers import cli, commit_all, git, namespace, summary, write


def commit(branch="main", start=None):
    git("checkout", "-q", *(["-b", branch, start] if start else [branch]))
    git("commit", "-q", "--allow-empty", "-m", f"on {branch}")


def start_with(tag):
    write("manifests", [namespace()])
    if tag:
        write(".", {".ci-operator.yaml": f"build_root_image:\n  tag: golang-openshift-{tag}\n"})
    commit_all()


def cut(release):
    """The release gets a branch with a commit of its own, and main moves on."""
    commit(f"release-{release}", "main")
    commit()


def release_and_starts(*flags):
    facts = summary(*flags)
    return facts["release"], *(start["name"] for start in facts["previous"] if start["source"] != "index")


@pytest.mark.parametrize(
    ("tag", "cuts", "release"),
    [
        ("4.20", ["4.19"], "4.20"),
        ("4.20", ["4.19", "4.20"], "4.21"),
        ("4.19", ["4.19", "4.20"], "4.21"),
        ("4.22", ["4.22"], "5.0"),
        ("5.0", ["5.0"], "5.1"),
        ("4.23", ["5.0", "5.1"], "5.2"),
        (None, ["5.0"], "5.1"),
    ],
)
@pytest.mark.parametrize("place", ["main", "topic", "detached"])
def test_main_is_for_the_release_after_the_last_cut(tag, cuts, release, place):
    start_with(tag)
    for name in cuts:
        cut(name)
    if place != "main":
        commit("topic", "main")
    if place == "detached":
        git("checkout", "-q", "--detach")
    assert release_and_starts() == (release, f"release-{cuts[-1]}")


def test_the_closing_line_says_how_an_unknown_release_was_found_and_linted():
    start_with("5.0")
    cut("5.0")
    assert "release 5.1 (from the cut of release-5.0) with the data of 5.0" in cli().out
    assert summary()["release_data"] == "5.0"


def test_a_branch_with_no_commit_of_its_own_is_cut_once_a_later_one_has_gone_on():
    start_with("4.20")
    git("branch", "release-4.20")
    commit()
    assert release_and_starts() == ("4.20",)  # it may only be waiting to catch up with main
    git("branch", "release-4.21")
    git("branch", "release-4.22")
    assert release_and_starts() == ("4.21", "release-4.20")


def test_main_has_not_moved_since_the_cut():
    start_with("4.20")
    commit("release-4.20", "main")
    git("checkout", "-q", "main")
    assert release_and_starts() == ("4.21", "release-4.20")


def test_a_checkout_that_is_behind_a_branch_which_still_follows_main():
    start_with("4.20")
    git("branch", "topic")
    commit()
    git("branch", "release-4.20")
    commit("topic")
    assert release_and_starts() == ("4.20",)


@pytest.mark.parametrize("checkout", [["--detach"], ["-B", "main"]])
def test_a_commit_from_before_the_cut_is_for_that_release(checkout):
    start_with("4.20")
    cut("4.19")
    old = git("rev-parse", "HEAD")
    commit()
    cut("4.20")
    cut("4.21")
    git("checkout", "-q", *checkout, old)
    assert release_and_starts() == ("4.20", "release-4.19")


def test_a_backport_stays_with_its_branch_though_the_tag_lags_and_a_twin_mirrors_it():
    start_with("4.22")
    cut("4.22")
    cut("5.0")
    git("branch", "release-4.23", "release-5.0")
    commit("backport", "release-5.0")
    assert summary()["release_data"] == "5.0"
    write(".", {".ci-operator.yaml": "tag: golang-openshift-5.0\n"})
    assert summary()["release"] == "5.0"


def test_a_new_major_version_updates_from_the_last_release_that_was_cut():
    start_with("5.0")
    cut("5.0")
    cut("5.1")
    git("branch", "release-5.2")  # a twin of 6.0
    git("branch", "release-6.0")
    assert release_and_starts("--release", "6.0") == ("6.0", "release-5.1")
    git("branch", "-D", "release-5.2")
    assert release_and_starts() == ("6.0", "release-5.1")


@pytest.mark.parametrize("name", ["prepare-for-openshift-4.21", "alice/release-4.21", "cherry-pick-7-to-release-4.21"])
def test_the_name_of_a_feature_branch_picks_no_release(name, monkeypatch):
    start_with("4.20")
    cut("4.19")
    commit(name, "main")
    assert release_and_starts() == ("4.20", "release-4.19")
    git("checkout", "-q", "main")
    assert summary("--previous", name)["previous"][0]["release"] != "4.21"
    monkeypatch.setenv("GITHUB_BASE_REF", name)
    assert summary()["release"] == "4.20"


def test_a_branch_on_a_remote_does_name_its_release():
    start_with("4.20")
    git("update-ref", "refs/remotes/alice/release-4.19", "HEAD")
    git("update-ref", "refs/remotes/alice/release-4.18", "HEAD")
    assert summary("--previous", "alice/release-4.19")["previous"][0]["release"] == "4.19"


def test_a_shallow_clone_cannot_show_a_cut():
    start_with("4.20")
    cut("4.20")
    git("clone", "-q", "--depth=1", "--no-single-branch", Path.cwd().as_uri(), "clone")
    os.chdir("clone")
    assert release_and_starts() == ("4.20",)


def test_the_next_minor_release_comes_before_a_new_major_one():
    start_with("5.0")
    cut("5.0")
    git("branch", "release-5.1")
    git("branch", "release-6.0")
    assert release_and_starts() == ("5.1", "release-5.0")


def test_a_single_nearest_branch_beats_the_tag_and_several_need_none():
    start_with("4.21")
    cut("4.20")
    commit("backport", "release-4.20")
    assert summary()["release"] == "4.20"
    git("branch", "release-4.21", "release-4.20")
    os.remove(".ci-operator.yaml")
    assert summary()["release"] == "4.20"

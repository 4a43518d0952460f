"""What a component's clusters update from when nobody says."""

import json
import os
import shutil
from pathlib import Path

import pytest

import payload_lint
from helpers import (
    INCLUDE,
    binding,
    cli,
    coded,
    commit_all,
    findings,
    git,
    namespace,
    obj,
    summary,
    write,
)
from payload_lint.release.index import shipped_index
from samples import account

CHANGED = "error immutable-field[changed] lamp"
INDEX = "the other components, and earlier releases, are as the release index describes them"


def ship(role="view"):
    write("manifests", [namespace(), account(), binding(role=role)])


@pytest.fixture
def clone():
    """4.19 and 4.20 have been cut, and main is where 4.20 is."""
    ship()
    commit_all()
    git("branch", "release-4.19")
    write(".", {"README": "later"})
    commit_all()
    git("branch", "release-4.20")


def starts(*flags):
    return [start["name"] for start in summary("--release", "4.20", *flags)["previous"]]


def test_main_updates_from_the_release_before_and_is_never_a_patch(clone):
    ship("edit")
    assert coded("--release", "4.20") == [CHANGED]
    assert starts() == ["release-4.19"]
    assert "Updates: from release-4.19." in cli("--release", "4.20").out
    assert [finding.rule for finding in payload_lint.lint(release="4.20").findings] == ["immutable-field"]


def test_none_turns_it_off(clone):
    ship("edit")
    assert coded("--release", "4.20", "--previous", "none") == starts("--previous", "none") == []
    write(".", {".payload-lint.yaml": "previous: none\n"})
    assert coded("--release", "4.20") == []


def test_a_backport_is_also_a_patch(clone):
    git("checkout", "-q", "release-4.20")
    write("manifests", {"03.yaml": obj("ConfigMap", "new-in-4.20")})
    commit_all()
    git("checkout", "-qb", "backport")
    os.remove("manifests/03.yaml")
    commit_all()
    assert "Updates: from release-4.19 and release-4.20 (as a patch)." in cli().out
    assert [(f["rule"], f["update_from"]) for f in findings()] == [("missing-tombstone", "release-4.20")]


def test_a_backport_is_not_blamed_for_what_the_branch_has_gained_since(clone):
    git("checkout", "-q", "release-4.20")
    write(".", {"README": "only here"})
    commit_all()
    git("branch", "backport")
    write("manifests", {"03.yaml": obj("ConfigMap", "newer")})
    commit_all()
    git("checkout", "-q", "backport")
    assert starts() == ["release-4.19", "release-4.20"] and coded() == []


def test_under_prow_the_patch_starts_from_the_base_commit(clone, monkeypatch):
    git("checkout", "-q", "release-4.20")
    monkeypatch.setenv("PULL_BASE_REF", "release-4.20")
    monkeypatch.setenv("PULL_BASE_SHA", git("rev-parse", "HEAD"))
    git("branch", "-D", "release-4.19")
    ship("edit")
    commit_all()
    assert coded() == [CHANGED]


def test_a_rehearsal_names_no_branch_of_this_repository(clone, monkeypatch):
    git("checkout", "-q", "release-4.20")
    monkeypatch.setenv("PULL_BASE_REF", "main")
    monkeypatch.setenv("PULL_BASE_SHA", "1" * 40)
    assert summary()["release"] == "4.20"


def test_a_commit_of_no_known_release_is_not_judged_against_a_later_one():
    ship()
    commit_all(branch="work")
    git("checkout", "-qb", "release-4.22")
    ship("edit")
    commit_all()
    git("checkout", "-q", "work")
    git("branch", "main")
    assert [line for line in coded() if line.startswith("error")] == []


def cloned(*flags):
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "-q", *flags, Path.cwd().as_uri(), "clone")
    os.chdir("clone")


def test_a_remote_branch(clone):
    cloned()
    assert starts() == ["origin/release-4.19"]


def test_a_shallow_clone(clone):
    cloned("--depth=1")
    assert cli("--release", "4.20").code == 0 and starts() == []


def test_a_blobless_clone_fetches_nothing(clone):
    ship("edit")
    commit_all()
    cloned("--filter=blob:none")
    missing = git("rev-list", "--objects", "--all", "--missing=print")
    assert cli("--release", "4.20").code == 0 and starts() == []
    assert git("rev-list", "--objects", "--all", "--missing=print") == missing and "?" in missing


def test_a_branch_from_before_the_manifests_or_with_broken_ones():
    write(".", {"README": "first"})
    commit_all()
    git("branch", "release-4.18")
    write("manifests", {"00.yaml": "{"})
    commit_all()
    git("branch", "release-4.19")
    ship()
    for release in ("4.19", "4.20"):
        assert cli("--release", release)[::2] == (0, "")


def test_without_git(clone, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert starts() == []


def indexed(component, release="4.19"):
    """What an index has of a component, as manifests that are just complete enough for the update rules."""
    files = {}
    for file in shipped_index(release).files:
        for entry in file["objects"] if file["component"] == component else ():
            api, kind, space, name = entry["id"]
            facts = {key: value for key, value in entry.get("facts", {}).items() if key != "metadata"}
            profiles = shipped_index(release).conditions[entry["when"]]["profiles"]
            notes = {INCLUDE + profile: "true" for profile in profiles}
            files.setdefault(file["name"], []).append(obj(kind, name, notes, namespace=space, api=api, **facts))
    return json.loads(json.dumps(files))


def from_index(files):
    shutil.rmtree("manifests", ignore_errors=True)
    write("manifests", files)
    return findings("--release", "4.20", "--select", "update")


def only(kind, files):
    return next(name for name, manifests in files.items() if manifests[0]["kind"] == kind)


def test_the_index_shows_what_cannot_change():
    files = indexed("service-ca-operator")
    assert from_index(files) == [] and starts() == ["the index of 4.19"]
    files[only("Deployment", files)][0]["spec"]["selector"]["matchLabels"]["more"] = "labels"
    (finding,) = from_index(files)
    assert (finding["rule"], finding["severity"], finding["assumes"]) == ("immutable-field", "warning", INDEX)


def test_the_index_blames_nobody_for_files_that_were_not_shown():
    files = indexed("service-ca-operator")
    del files[only("CustomResourceDefinition", files)]
    assert from_index(files) == []
    del files[only("Service", files)]
    (finding,) = from_index(files)
    assert (finding["rule"], finding["object"]["kind"]) == ("missing-tombstone", "Service")
    assert finding["path"].startswith("manifests/")
    assert from_index(dict(list(files.items())[:4])) == []


def test_a_crd_that_moved_to_where_this_run_does_not_look():
    files = indexed("service-ca-operator")
    write("manifests", files)
    commit_all()
    git("branch", "release-4.19")
    os.remove(Path("manifests", only("CustomResourceDefinition", files)))
    assert coded("--release", "4.20", "--select", "update") == []
    assert len(coded("--release", "4.20", "--select", "update", "--previous", "release-4.19")) == 1


@pytest.mark.parametrize(
    ("remotes", "upstream"),
    [
        ({"origin": "https://example.com/openshift/lamp", "fork": "https://example.com/other/lamp"}, "origin"),
        ({"origin": "/forks/lamp", "upstream": "/mirrors/lamp"}, "upstream"),
        ({"origin": "git@example.com:other/lamp.git", "main.line": "git@example.com:OpenShift/lamp.git"}, "main.line"),
        ({"origin": "https://example.com/openshift/lamp/", "upstream": "https://example.com/lamps/lamp"}, "origin"),
        ({"origin": "", "fork": ""}, "origin"),
    ],
)
def test_clusters_update_from_the_upstreams_branch_and_not_from_a_newer_one(remotes, upstream, monkeypatch):
    ship()
    commit_all()
    git("update-ref", f"refs/remotes/{upstream}/release-4.19", "HEAD")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2040-01-01T00:00:00Z")
    ship("edit")
    commit_all()
    git("branch", "release-4.19")
    for name, url in remotes.items():
        if url:
            git("remote", "add", name, url)
        if name != upstream:
            git("update-ref", f"refs/remotes/{name}/release-4.19", "HEAD")
    assert starts() == [f"{upstream}/release-4.19"]
    assert coded("--release", "4.20") == [CHANGED]


def test_a_backport_that_is_pushed_to_a_fork_is_still_a_patch_of_the_upstreams_branch(clone, monkeypatch):
    git("checkout", "-q", "release-4.20")
    write("manifests", {"03.yaml": obj("ConfigMap", "new-in-4.20")})
    commit_all()
    git("update-ref", "refs/remotes/upstream/release-4.20", "HEAD")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2040-01-01T00:00:00Z")
    os.remove("manifests/03.yaml")
    commit_all()
    git("update-ref", "refs/remotes/origin/release-4.20", "HEAD")
    assert coded() == ["warning missing-tombstone[dropped] new-in-4.20"]

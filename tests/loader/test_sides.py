"""The other side of --since and --previous."""

import pytest

from helpers import NS, brief, cli, commit_all, git, namespace, refusal, summary, write, write_payload
from samples import NO_PROFILE, account

OLD = {"manifests/0.yaml": namespace(), "manifests/1.yaml": account(NO_PROFILE, "old")}


def test_since_leaves_out_what_was_there_and_counts_it():
    write(".", OLD)
    commit_all()
    git("mv", "manifests/1.yaml", "manifests/2.yaml")
    write("manifests", {"3.yaml": account(NO_PROFILE, "new")})
    assert brief("--since", "HEAD") == ["error missing-profile new"]
    assert summary("--since", "HEAD", "--select", "default")["already_there"] == 1


def test_since_takes_the_merge_base():
    write(".", OLD)
    commit_all()
    git("branch", "topic")
    write("manifests", {"1.yaml": account(name="old")})
    commit_all()
    git("checkout", "-q", "topic")
    assert brief("--since", "main") == []


def test_a_first_commit_and_first_manifests():
    git("init", "-q")
    write(".", OLD | {"README": "x"})
    assert brief("--since", "HEAD", "--select", "default") == ["error missing-profile old"]
    git("add", "README")
    git("commit", "-qm", "first")
    assert brief("--since", "HEAD", "--select", "default") == ["error missing-profile old"]
    assert '--since: "mian" is neither' in refusal("--since", "mian")


def test_a_renamed_broken_file_is_not_new():
    write("old", {"a.yaml": "a: [", "b.yaml": namespace()})
    assert brief(write("new", {"c.yaml": "a: [", "b.yaml": namespace()}), "--since", "old") == []


def test_an_old_fault_that_now_blocks_is_new():
    old, new = write_payload("old", [namespace(NO_PROFILE)]), write_payload("new", [namespace(NO_PROFILE), account()])
    assert brief(new, "--since", old) == [f"error missing-profile {NS}"]


@pytest.mark.parametrize("where", ["HEAD", "../copy", "../copy/manifests"])
def test_the_old_side_is_read_by_its_own_dockerfile(where, monkeypatch):
    shipping = "FROM x\nCOPY manifests /manifests\nCOPY more /manifests\nRUN rm /manifests/draft.yaml"
    write(
        "repo",
        {
            "Dockerfile": shipping,
            "manifests/0.yaml": namespace(),
            "manifests/draft.yaml": account(name="draft"),
            "more/1.yaml": account(),
        },
    )
    monkeypatch.chdir("repo")
    commit_all()
    git("clone", "-q", ".", "../copy")
    write(".", {"Dockerfile": shipping.replace("COPY more /manifests", "")})
    assert brief("--previous", where, "--select", "update") == ["warning missing-tombstone lamp"]


@pytest.mark.parametrize(
    ("old", "remark"), [("4.21", "may be swapped"), ("4.18", "skips 4.19"), ("4.20", "same files"), ("4.19", "")]
)
def test_remarks_on_the_two_sides(old, remark):
    notices = cli(write_payload("new", [namespace()]), "--previous", write_payload("old", [namespace()], old)).err
    assert remark in notices and bool(notices) == bool(remark)


def test_a_commit_may_repair_the_config():
    write(".", OLD | {".payload-lint.yaml": "pathz: []"})
    commit_all()
    write(".", {".payload-lint.yaml": "paths: [manifests]"})
    assert brief("--since", "HEAD") == []


def test_another_side_that_cannot_be_linted_hides_nothing():
    write(".", OLD | {"old/0.yaml": "# empty"})
    outcome = cli("--since", "old")
    assert outcome.code == 1 and "every finding counts as new" in outcome.err

"""`--hide-old`, with which the pre-commit hook shows what is new and counts the rest."""

import json
from pathlib import Path

from helpers import cli, commit_all, git, namespace, obj, write
from samples import NO_PROFILE

OLD = obj("ClusterRole", "old-role", colour="amber")


def test_a_passing_run_shows_what_is_new_and_counts_the_rest():
    write("manifests", [namespace(), OLD])
    commit_all()
    clean = cli("--hide-old")
    assert (clean.code, clean.err) == (0, "")
    assert "old-role" not in clean.out and "Not shown: 1 already there." in clean.out
    write("manifests", {"02.yaml": obj("ClusterRole", "new-role", shape="round")})
    changed = cli("--hide-old").out
    assert "new-role" in changed and "old-role" not in changed


def test_a_new_finding_is_shown_though_it_merges_with_an_old_one():
    write("manifests", [namespace(), OLD])
    commit_all()
    write("manifests", {"02.yaml": obj("ClusterRole", "new-role", colour="amber")})
    assert "new-role" in cli("--hide-old").out


def test_an_old_finding_that_fails_is_still_shown():
    write("manifests", [namespace(), OLD, obj("ClusterRole", "nowhere", NO_PROFILE)])
    commit_all()
    outcome = cli("--hide-old")
    assert outcome.code == 1 and "nowhere" in outcome.out and "old-role" not in outcome.out
    assert "old-role" in cli("--hide-old", "--fail-on", "warning").out


def test_with_no_commit_everything_is_shown():
    write("manifests", [namespace(), OLD])
    assert "old-role" in cli("--hide-old").out
    git("init", "-q")
    assert "old-role" in cli("--hide-old").out


def test_other_reports_keep_every_finding():
    write("manifests", [namespace(), OLD])
    commit_all()
    assert len(json.loads(cli("--hide-old", "--format", "json").out)["findings"]) == 1
    cli("--hide-old", "--output", "markdown=report.md")
    assert "old-role" in Path("report.md").read_text()


def test_the_user_may_still_give_since():
    write("manifests", [namespace()])
    commit_all()
    write("manifests", {"01.yaml": OLD})
    commit_all()
    assert "old-role" in cli("--hide-old", "--since", "HEAD~").out

"""What clusters update from."""

import os

import pytest

from helpers import (
    GONE,
    brief,
    cli,
    commit_all,
    crd,
    deployment,
    findings,
    git,
    namespace,
    obj,
    refusal,
    write,
    write_payload,
)
from samples import OPERATOR


def test_previous_from_git_leaves_the_work_tree_alone():
    write("manifests", OPERATOR)
    commit_all()
    os.remove("manifests/13.yaml")
    (finding,) = findings("--previous", "HEAD")
    assert (finding["rule"], finding["path"], finding["ref"]) == ("missing-tombstone", "manifests/13.yaml", "HEAD")
    assert git("status", "--porcelain") == "D manifests/13.yaml"
    assert "neither a directory nor a git ref" in refusal("--previous", "--output=x")
    write(".", {".payload-lint.yaml": "paths: ['man*/*.yaml']\nprevious: main"})
    os.chdir("manifests")
    assert brief() == ["warning missing-tombstone account-3"]


def chain(*specs):
    """Payloads from 4.18 on, each with a Deployment; the flags that judge the last from all the others."""
    directories = [
        write_payload(f"4.{minor}", [namespace(), *manifests], f"4.{minor}")
        for minor, manifests in enumerate(specs, 18)
    ]
    return [directories[-1], "--select", "invalid-field", *(f"--previous={one}" for one in reversed(directories[:-1]))]


HASTY, SLOW = deployment(spec={"progressDeadlineSeconds": 60}), deployment(spec={"minReadySeconds": 90})


def test_a_chain_carries_what_no_update_takes_away():
    flags = chain([HASTY], [deployment()], [SLOW])
    assert [(f["code"], f["update_from"]) for f in findings(*flags)] == [("merged", "4.18")]
    assert "Updates: from 4.19, and by way of that from 4.18." in cli(*flags).out
    assert findings(*flags[:-1]) == []


@pytest.mark.parametrize("between", [deployment(GONE), deployment(spec={"progressDeadlineSeconds": 600}), SLOW])
def test_a_chain_in_which_the_old_state_does_not_get_through(between):
    assert findings(*chain([HASTY], [between], [SLOW])) == []


def test_two_minor_releases_with_the_same_facts_are_no_patch():
    old, new = (write_payload(name, [namespace()], name) for name in ("5.0", "5.1"))
    assert "as a patch" not in cli(new, "--previous", old).out
    assert "as a patch" in cli(new, "--previous", write_payload("same", [namespace()], "5.1")).out


def test_a_default_that_an_earlier_release_lacked_is_filled_in_on_reading():
    plain, defaulting = (
        crd(fields={"properties": {"hue": {"type": "string", **more}}}) for more in ({}, {"default": "red"})
    )
    desk = obj("Lamp", "desk", spec={})
    found = findings(*chain([plain, desk], [plain, desk], [defaulting, desk]), "--select", "update")
    assert [finding["rule"] for finding in found] == ["incompatible-crd"]

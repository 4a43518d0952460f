"""What clusters update from."""

import os

from helpers import brief, commit_all, findings, git, refusal, write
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

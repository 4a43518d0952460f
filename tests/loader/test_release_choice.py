"""Which release is linted."""

from helpers import commit_all, summary, write
from samples import OPERATOR


def test_the_release_follows_flag_config_and_branch():
    write("manifests", OPERATOR)
    assert summary()["release"] == "5.0"
    commit_all(branch="release-4.16")
    assert summary()["release"] == "4.16"
    write(".", {".payload-lint.yaml": 'release: "4.18"'})
    assert (summary()["release"], summary("--release", "4.20")["release"]) == ("4.18", "4.20")

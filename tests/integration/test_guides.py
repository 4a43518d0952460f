"""The guides, followed step by step in the example operator.

A `yaml` block is a file, and a `diff` block edits files; each file starts with a comment that has its path.
An `sh` block is run. Each line of a `text` block must be in what the `sh` block before it printed.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import ROOT, commit_all, findings, git, path_with_payload_lint, program, write

GUIDES = sorted(ROOT.glob("docs/guides/*.md"))


def start_in_the_example_operator():
    shutil.copytree(ROOT / "testdata/operator", ".", dirs_exist_ok=True)
    commit_all(branch="release-4.20")
    git("remote", "add", "origin", "https://example.com/lamp-operator")
    for branch in ("release-4.20", "release-4.22", "main"):
        git("checkout", "-q", "--detach")
        git("commit", "-q", "--allow-empty", "-m", f"Work for {branch}")
        git("update-ref", f"refs/remotes/origin/{branch}", "HEAD")
    git("checkout", "-q", "-b", "main")


def edit(block):
    for part in re.split(r"(?m)^ # ", block)[1:]:
        path, *lines = part.splitlines()
        old = "".join(f"{line[1:]}\n" for line in lines if line[0] != "+")
        new = "".join(f"{line[1:]}\n" for line in lines if line[0] != "-")
        text = Path(path).read_text()
        assert text.count(old) == 1, path
        Path(path).write_text(text.replace(old, new))


def run(block):
    environment = os.environ | {"PATH": path_with_payload_lint()}
    printed = ""
    for line in block.splitlines():
        done = subprocess.run([program("bash"), "-c", line], env=environment, capture_output=True, text=True)
        printed += done.stdout + done.stderr
        assert done.returncode == 0 or "The check fails." in done.stdout + done.stderr, printed
    return printed


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_can_be_followed(guide):
    start_in_the_example_operator()
    assert findings() == []
    printed = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", guide.read_text(), re.DOTALL):
        if language == "yaml":
            comment, _, content = block.partition("\n")
            write(".", {comment.removeprefix("# "): content})
        elif language == "diff":
            edit(block)
        elif language == "sh":
            printed = run(block)
        else:
            assert [line for line in block.splitlines() if line not in printed] == [], printed
    assert [finding for finding in findings() if finding["severity"] != "note"] == []

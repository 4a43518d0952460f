"""One commit of an upstream repository."""

import os
import re
from collections.abc import Sequence

from payload_lint.errors import LintError
from tools.repository import git, required_commit


class Unreadable(Exception):
    """A fact is no longer where, or how, upstream used to write it."""


class Checkout:
    """It is named as `DIRECTORY` or `DIRECTORY@REF`. Only commits are read, so a bare mirror will do."""

    def __init__(self, name: str) -> None:
        self.directory, ref = name, "HEAD"
        if "@" in name and not os.path.isdir(name):
            self.directory, _, ref = name.rpartition("@")
        if git(self.directory, "rev-parse", "--show-prefix").strip():
            raise LintError(f"{self.directory}: it is not the top of a git repository")
        self.commit = required_commit(self.directory, ref)

    def text(self, path: str) -> str:
        try:
            return git(self.directory, "show", f"{self.commit}:{path}")
        except LintError:
            raise Unreadable(f"{path} is gone") from None

    def find(self, path: str, pattern: str, within: str = "(?s)(.*)") -> list[str]:
        """Each match of a pattern in a file, outside Go's comments. `within` picks a part of the file first."""
        code = re.sub(r"(?m)^\s*//(?! ?\+).*$", "", self.text(path))  # a comment that starts with + is a marker
        matches = [match for part in re.findall(within, code) for match in re.findall(pattern, part)]
        if not matches:
            raise Unreadable(f"{path} no longer has the expected form")
        return matches

    def blobs(self, paths: Sequence[str]) -> dict[str, str]:
        """The short id of each file at or under some paths, leaving out tests."""
        ids = {}
        for entry in git(self.directory, "ls-tree", "-r", "-z", self.commit, "--", *paths).split("\0")[:-1]:
            details, _, path = entry.partition("\t")
            if not path.endswith(("_test.go", "OWNERS")) and "/testdata/" not in path:
                ids[path] = details.split()[2][:12]
        return ids

"""Reads a git repository's branch and history, never touching the work tree."""

import os
import posixpath
from typing import TYPE_CHECKING, NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import Tree, unreadable
from payload_lint.read.yaml.documents import MAX_BYTES, TOO_BIG
from payload_lint.util.grouping import grouped

if TYPE_CHECKING:
    from subprocess import Popen


class _Entry(NamedTuple):
    """A row of `git ls-tree`."""

    mode: str
    kind: str
    name: str
    size: str


_ABSENT = _Entry("", "", "", "")
_LINK = "120000"


def repository_root(start: str) -> str | None:
    """The top of the work tree that holds `start`."""
    directory = os.path.abspath(start)
    while not os.path.exists(os.path.join(directory, ".git")):
        if (parent := os.path.dirname(directory)) == directory:
            return None
        directory = parent
    return directory


def current_branch(start: str) -> str | None:
    """The branch checked out around `start`. Read from the files, since starting git costs more than linting."""
    if not (root := repository_root(start)):
        return None
    git_dir = os.path.join(root, ".git")
    try:
        if os.path.isfile(git_dir):  # a linked work tree or a submodule
            git_dir = os.path.join(root, _first_line(git_dir).removeprefix("gitdir: "))
        head = _first_line(os.path.join(git_dir, "HEAD"))
    except (OSError, ValueError):
        return None
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: refs/heads/") else None


class GitTree(Tree):
    """The files of a repository as of one ref, addressed by the paths that they have in the work tree.

    Use it in a `with` block: one git process serves all reads, and ends with the block.
    """

    def __init__(self, start: str, ref: str, shown_as: str | None = None) -> None:
        self._root, self._ref = repository_root(start) or start, shown_as or ref
        listing = run_git(self._root, "ls-tree", "-r", "-t", "-l", "-z", "--full-tree", "--end-of-options", ref)
        rows = (row.partition(b"\t") for row in listing.split(b"\0") if row)
        self._entries = {os.fsdecode(path): _Entry(*facts.decode().split()) for facts, _, path in rows}
        self._children = grouped(self._entries, lambda path: posixpath.dirname(path) or ".")

    def __enter__(self) -> "GitTree":
        self._batch = _start(self._root, "cat-file", "--batch")
        return self

    def __exit__(self, *_: object) -> None:
        self._batch.communicate()

    def is_directory(self, path: str) -> bool:
        return self._key(path) in self._children

    def is_file(self, path: str) -> bool:
        return self._entries.get(self._key(path), _ABSENT).kind == "blob"

    def is_link(self, path: str) -> bool:
        return self._entries.get(self._key(path), _ABSENT).mode == _LINK

    def names(self, directory: str) -> list[str]:
        return sorted(map(posixpath.basename, self._children.get(self._key(directory), [])))

    def read(self, path: str) -> SourceFile:
        return self._follow(path).replace(ref=self._ref)

    def _follow(self, path: str) -> SourceFile:
        """Links are followed while they stay inside the repository."""
        key = self._key(path)
        for _ in range(8):
            entry = self._entries.get(key, _ABSENT)
            if entry.size.isdecimal() and int(entry.size) > MAX_BYTES:
                return unreadable(path, TOO_BIG)
            if entry.kind != "blob" or (data := self._blob(entry.name)) is None:
                break
            if entry.mode != _LINK:
                return SourceFile(path, data)
            key = posixpath.normpath(posixpath.join(posixpath.dirname(key), os.fsdecode(data)))
        return unreadable(path, "cannot read the file from git")

    def _blob(self, name: str) -> bytes | None:
        """git answers with a line `NAME blob SIZE`, the content and a newline; or with `NAME missing`."""
        requests, answers = self._batch.stdin, self._batch.stdout
        assert requests and answers
        if self._batch.poll() is not None:
            return None
        requests.write(f"{name}\n".encode())
        requests.flush()
        header = answers.readline().split()
        return answers.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None

    def _key(self, path: str) -> str:
        return os.path.relpath(path or ".", self._root).replace(os.sep, "/")


def run_git(root: str, *arguments: str) -> bytes:
    """What a git command prints; nothing if it fails without a message."""
    process = _start(root, *arguments)
    output, errors = process.communicate()
    if process.returncode and b"fatal:" in errors:
        raise LintError(f"git: {errors.decode(errors='replace').strip().splitlines()[0]}")
    return b"" if process.returncode else output


def git_lines(root: str, *arguments: str) -> list[str]:
    return os.fsdecode(run_git(root, *arguments)).splitlines()


def commit_of(root: str, ref: str) -> str | None:
    """The commit that a ref names, if there is one."""
    return next(
        iter(git_lines(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")), None
    )


def _start(root: str, *arguments: str) -> "Popen[bytes]":
    from subprocess import PIPE, Popen

    try:
        return Popen(["git", "-C", root, *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except OSError as error:
        raise LintError(f"cannot run git: {error.strerror}") from None


def _first_line(path: str) -> str:
    with open(path, encoding="utf-8") as stream:
        return stream.readline(4096).strip()

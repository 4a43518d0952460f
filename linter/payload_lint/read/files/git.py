"""Reads a git repository's branch and history, never touching the work tree."""

import os
import posixpath

from payload_lint.errors import LintError
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import Tree
from payload_lint.read.yaml.documents import MAX_BYTES, TOO_BIG, Problem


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
    """The files of a repository as of one ref, addressed by the paths that they have in the work tree."""

    def __init__(self, start: str, ref: str) -> None:
        root = repository_root(start)
        if root is None:
            raise LintError(f'--previous: "{ref}" is not a directory, and {start} is not in a git repository')
        self._root, self._ref = root, ref
        tree = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{tree}}")
        if tree is None:
            raise LintError(f'--previous: "{ref}" is neither a directory nor a git ref (a shallow clone may lack it)')
        listing = self._git("ls-tree", "-r", "-t", "-l", "-z", "--full-tree", tree.decode().strip()) or b""
        entries = (entry.partition(b"\t") for entry in listing.split(b"\0") if entry)
        self._entries = {os.fsdecode(path): facts.decode().split() for facts, _, path in entries}

    def is_directory(self, path: str) -> bool:
        key = self._key(path)
        return key == "." or (key in self._entries and self._entries[key][1] == "tree")

    def is_file(self, path: str) -> bool:
        key = self._key(path)
        return key in self._entries and self._entries[key][1] == "blob"

    def names(self, directory: str) -> list[str]:
        key = self._key(directory)
        return sorted(posixpath.basename(path) for path in self._entries if (posixpath.dirname(path) or ".") == key)

    def read(self, path: str) -> SourceFile:
        file = self._follow(path)
        file.ref = self._ref
        return file

    def _follow(self, path: str) -> SourceFile:
        """Links are followed while they stay inside the repository."""
        key = self._key(path)
        for _ in range(8):
            mode, _kind, blob, size = self._entries.get(key, ["", "", "", "0"])
            if size.isdecimal() and int(size) > MAX_BYTES:
                return SourceFile(path, problem=Problem("unread", TOO_BIG))
            if not blob or (data := self._git("cat-file", "blob", blob)) is None:
                break
            if mode != "120000":
                return SourceFile(path, data)
            key = posixpath.normpath(posixpath.join(posixpath.dirname(key), os.fsdecode(data)))
        return SourceFile(path, problem=Problem("unread", "cannot read the file from git"))

    def _key(self, path: str) -> str:
        return os.path.relpath(path or ".", self._root).replace(os.sep, "/")

    def _git(self, *arguments: str) -> bytes | None:
        import subprocess

        try:
            done = subprocess.run(["git", "-C", self._root, *arguments], capture_output=True, check=False)
        except OSError as error:
            raise LintError(f"--previous: cannot run git: {error.strerror}") from None
        if done.returncode and b"fatal:" in done.stderr:
            raise LintError(f"--previous: git: {done.stderr.decode(errors='replace').strip().splitlines()[0]}")
        return None if done.returncode else done.stdout


def _first_line(path: str) -> str:
    with open(path, encoding="utf-8") as stream:
        return stream.readline(4096).strip()

"""Reads a git repository's branch and history, never touching the work tree."""

import os
import posixpath
import re
from subprocess import PIPE, Popen
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.source import EXTENSIONS, SourceFile
from payload_lint.read.files.tree import Tree, unreadable
from payload_lint.read.yaml.documents import MAX_BYTES, TOO_BIG


class _TreeItem(NamedTuple):
    """An entry of a git tree: its mode, the name of its object, and the repository that has that."""

    mode: str
    name: str
    repository: str = ""


_DIRECTORY, _LINK, _SUBMODULE = "40000", "120000", "160000"
_FETCH_BLOBS = (
    "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no",
    "--no-auto-gc", "--filter=blob:none", "--stdin",
)  # fmt: skip
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}  # the second is for a git that lacks the first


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
    """The files of a repository as of one commit, addressed by the paths that they have in the work tree.

    Use it in a `with` block: one git process serves a repository's reads, and ends with the block. A directory is read
    only when it is asked for, as most of a repository is vendored code. If `offline`, what a partial clone lacks is
    unreadable.
    """

    def __init__(self, start: str, ref: str, shown_as: str | None = None, offline: bool = False) -> None:
        self._root = repository_root(start) or start
        self._ref = ref
        self._shown_as = shown_as or ref
        self._offline = offline
        self._directories: dict[str, dict[str, _TreeItem]] = {}
        self._batches: dict[str, Popen[bytes]] = {}
        self._promisors: dict[str, list[str]] = {}  # by repository, the remotes that have what a partial clone lacks
        self._fetched: set[str] = set()
        self.is_incomplete = False  # whether git has failed to give something that the commit has

    def __enter__(self) -> "GitTree":
        return self

    def __exit__(self, *_: object) -> None:
        for batch in self._batches.values():
            batch.communicate()

    def is_directory(self, path: str) -> bool:
        return self._item(self._real(self._key(path))).mode == _DIRECTORY

    def is_file(self, path: str) -> bool:
        return self._item(self._unfollowed(path)).mode not in ("", _SUBMODULE) and not self.is_directory(path)

    def is_link(self, path: str) -> bool:
        return self._item(self._unfollowed(path)).mode == _LINK

    def real_path(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._root, self._real(self._key(path))))

    def names(self, directory: str) -> list[str]:
        return sorted(self._listing(self._real(self._key(directory))))

    def read(self, path: str) -> SourceFile:
        key = self._real(self._key(path))
        item = self._item(key)
        name, data = "", b""
        if item.mode not in ("", _DIRECTORY, _SUBMODULE, _LINK):
            self._fetch_beside(key)
            name, data = self._object(item)
        file = SourceFile(path, data) if name else unreadable(path, "cannot read the file from git")
        return (unreadable(path, TOO_BIG) if len(data) > MAX_BYTES else file).replace(ref=self._shown_as)

    def _real(self, key: str, links_left: int = 8) -> str:
        """The key with every link in it followed, while those stay inside the repository."""
        if key == ".":
            return key
        parent, name = posixpath.split(key)
        parent = self._real(parent or ".", links_left)
        key = posixpath.normpath(posixpath.join(parent, name))
        item = self._item(key)
        if item.mode != _LINK or not links_left:
            return key
        target = os.fsdecode(self._object(item)[1])
        if not target or target.startswith("/"):
            return key
        return self._real(posixpath.normpath(posixpath.join(parent, target)), links_left - 1)

    def _unfollowed(self, path: str) -> str:
        parent, name = posixpath.split(self._key(path))
        return posixpath.normpath(posixpath.join(self._real(parent or "."), name))

    def _item(self, key: str) -> _TreeItem:
        """A submodule that is checked out counts as a directory, in its own repository."""
        if key == ".":
            return _TreeItem(_DIRECTORY, f"{self._ref}^{{tree}}", self._root)
        parent, name = posixpath.split(key)
        item = self._listing(parent or ".").get(name, _TreeItem("", ""))
        home = os.path.join(self._root, key)
        if item.mode == _SUBMODULE and os.path.exists(os.path.join(home, ".git")):
            return _TreeItem(_DIRECTORY, f"{item.name}^{{tree}}", home)
        return item

    def _listing(self, key: str) -> dict[str, _TreeItem]:
        """A tree object is a series of a mode, a blank, a name, a zero byte and a hash in binary."""
        if key not in self._directories:
            item = self._item(key)
            name, data = self._object(item) if item.mode == _DIRECTORY else ("", b"")
            entries = re.findall(rb"([0-7]+) ([^\0]+)\0(.{%d})" % (len(name) // 2), data, re.DOTALL)
            self._directories[key] = {
                os.fsdecode(entry): _TreeItem(mode.decode(), sha.hex(), item.repository) for mode, entry, sha in entries
            }
        return self._directories[key]

    def _fetch_beside(self, key: str) -> None:
        """A blobless clone would fetch each file by itself, so the manifests of a directory are asked for at once."""
        directory, repository = posixpath.dirname(key) or ".", self._item(key).repository
        if self._offline or directory in self._fetched or not key.endswith(EXTENSIONS):
            return
        self._fetched.add(directory)
        if repository not in self._promisors:
            settings = git_lines(repository, "config", "--get-regexp", r"^remote\..*\.promisor$", "true")
            self._promisors[repository] = [line.removeprefix("remote.").rpartition(".")[0] for line in settings]
        hashes = [item.name for name, item in self._listing(directory).items() if name.endswith(EXTENSIONS)]
        for remote in self._promisors[repository][:1]:
            _start(repository, *_FETCH_BLOBS, "--", remote).communicate("\n".join(hashes).encode())

    def _object(self, item: _TreeItem) -> tuple[str, bytes]:
        """An object's hash and content. git answers with a line `HASH TYPE SIZE`, the content and a newline."""
        if item.repository not in self._batches:
            self._batches[item.repository] = _start(item.repository, "cat-file", "--batch", offline=self._offline)
        requests, answers = self._batches[item.repository].stdin, self._batches[item.repository].stdout
        assert requests and answers
        header = []
        if not self.is_incomplete:  # else git may have ended
            requests.write(f"{item.name}\n".encode())
            requests.flush()
            header = answers.readline().split()
        if len(header) != 3:
            self.is_incomplete = True
            return "", b""
        size = int(header[2])
        data = answers.read(min(size, MAX_BYTES + 1))
        left = size - len(data) + 1
        while left > 0:
            left -= len(answers.read(min(left, MAX_BYTES))) or left
        return header[0].decode(), data

    def _key(self, path: str) -> str:
        return os.path.relpath(path or ".", self._root).replace(os.sep, "/")


def run_git(root: str, *arguments: str) -> bytes:
    """What a git command prints; nothing if it fails without a message. It never fetches."""
    process = _start(root, *arguments, offline=True)
    output, errors = process.communicate()
    if not process.returncode:
        return output
    if b"fatal:" in errors:
        raise LintError(f"git: {errors.decode(errors='replace').strip().splitlines()[0]}")
    return b""


def git_lines(root: str, *arguments: str) -> list[str]:
    return os.fsdecode(run_git(root, *arguments)).splitlines()


def commit_of(root: str, ref: str) -> str | None:
    """The commit that a ref names, if there is one."""
    return next(
        iter(git_lines(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")), None
    )


def _start(root: str, *arguments: str, offline: bool = False) -> Popen[bytes]:
    environment = os.environ | _OFFLINE if offline else None
    try:
        return Popen(["git", "-C", root, *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment)
    except OSError as error:
        raise LintError(f"cannot run git: {error.strerror}") from None


def _first_line(path: str) -> str:
    with open(path, encoding="utf-8") as stream:
        return stream.readline(4096).strip()

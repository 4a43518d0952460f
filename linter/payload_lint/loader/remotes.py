"""Which of a clone's remotes is the upstream, whose branches are what gets released."""

import re
from typing import NamedTuple

from payload_lint.read.files.git import git_lines
from payload_lint.release.facts import Release

_USUAL_NAMES = ("upstream", "origin")  # where there are both, origin is the fork


class Remote(NamedTuple):
    """A remote's name in the clone, and the last two steps of its URL."""

    name: str
    owner: str
    repository: str


def remotes_of(root: str, release: Release) -> list[Remote]:
    """The clone's remotes, with the likeliest upstream first. Its URL says more than its name does."""
    remotes = []
    for setting in git_lines(root, "config", "--get-regexp", r"^remote\..*\.url$"):
        key, _, url = setting.partition(" ")
        owner, repository = owner_and_repository(url)
        remotes.append(Remote(key.removeprefix("remote.").removesuffix(".url"), owner.lower(), repository))
    owners = release.names("ownership/repository_owners")
    return sorted(remotes, key=lambda remote: (_position(remote.owner, owners), _position(remote.name, _USUAL_NAMES)))


def owner_and_repository(url: str) -> tuple[str, str]:
    """The last two steps of a repository's URL."""
    *_, owner, repository = ["", *re.split("[/:]", url.rstrip("/").removesuffix(".git"))]
    return owner, repository


def upstream_rank(branch: str, remotes: list[Remote]) -> tuple[int, int]:
    """Sorts a remote branch, such as `origin/main`, by how likely it is the upstream's. Its remote may have no URL."""
    remote = branch.rpartition("/")[0]
    return _position(remote, tuple(one.name for one in remotes)), _position(remote, _USUAL_NAMES)


def _position(name: str, names: tuple[str, ...]) -> int:
    return names.index(name) if name in names else len(names)

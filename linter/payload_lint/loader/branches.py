"""Which release a commit is for, from the branches around it and from `.ci-operator.yaml`."""

import os
import re
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.git import current_branch, git_lines, repository_root
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import version_numbers

MAIN = ("main", "master")
CI_OPERATOR = ".ci-operator.yaml"
_BASE_VARIABLES = ("PULL_BASE_REF", "GITHUB_BASE_REF")
_REFS = [
    f"refs/{place}/{name}" for place in ("heads", "remotes/*") for name in (*MAIN, "release-[0-9]*", "openshift-[0-9]*")
]


class Clue(NamedTuple):
    """A release, and how it is known. One that `may_lag` is from a file that is raised by hand after each release."""

    version: str
    origin: str
    may_lag: bool = False


def release_of_checkout(start: str, tree: Tree) -> Clue | None:
    """The release that the work tree's changes are meant for."""
    root = repository_root(start)
    variable = next((name for name in _BASE_VARIABLES if os.environ.get(name)), None)
    branch = os.environ[variable] if variable else current_branch(start) or ""
    if version := in_branch(branch):
        return Clue(version, f"${variable}" if variable else f"the branch {branch}")
    if not root:
        return None
    return _among(["main"] if branch in MAIN else _nearest_branches(root, "HEAD"), root, tree)


def release_of_commit(root: str, ref: str, commit: str, tree: Tree, current: str) -> Clue | None:
    """The release of a past commit, whose files are `tree`. Until they are cut, release branches follow main."""
    if version := in_branch(ref):
        return Clue(version, f"the branch {ref}")
    tips = _branches(root, f"--points-at={commit}")
    versions = sorted(filter(None, map(in_branch, tips)), key=version_numbers)
    if versions and (len(versions) == len(tips) or version_numbers(versions[0]) < version_numbers(current)):
        return Clue(versions[0], f"the branch release-{versions[0]}")
    return _among(_nearest_branches(root, commit), root, tree)


def in_branch(name: str) -> str | None:
    match = re.search(r"(?:^|[/-])(?:release|openshift)-([4-9]\.[0-9]{1,3})$", name)
    return match[1] if match else None


def _among(branches: list[str], root: str, tree: Tree) -> Clue | None:
    """A single release branch decides. Where several branches share a commit, its own files do."""
    versions = sorted({*filter(None, map(in_branch, branches))}, key=version_numbers)
    on_main = any(name.rpartition("/")[2] in MAIN for name in branches)
    nearest = Clue(versions[0], f"the nearest branch, release-{versions[0]}") if versions and not on_main else None
    if nearest and len(versions) == 1:
        return nearest
    path = os.path.join(root, CI_OPERATOR)
    text = tree.read(path).data.decode(errors="replace") if tree.is_file(path) else ""
    match = re.search(r"(?m)^[^#\n]*\btag:[^#\n]*openshift-([4-9]\.[0-9]{1,3})\b", text)
    return Clue(match[1], CI_OPERATOR, may_lag=True) if match else nearest


def _nearest_branches(root: str, commit: str) -> list[str]:
    """The main and release branches that hold all of a commit's history that any of them holds."""
    try:
        branches = _branches(root)
        if not any(map(in_branch, branches)):
            return branches
        own = git_lines(root, "rev-list", "--boundary", commit, "--not", *branches, "--")
        bases = [line[1:] for line in own if line.startswith("-")] if own else [commit]
        newest = git_lines(root, "merge-base", "--independent", *bases) if len(bases) > 1 else bases
        if not newest:
            return []
        # A release branch with no commit of its own stays behind where main has moved on.
        tips = _branches(root, f"--points-at={newest[0]}")
        return tips if tips and all(map(in_branch, tips)) else _branches(root, f"--contains={newest[0]}")
    except LintError:  # there is no git, or no commit yet
        return []


def _branches(root: str, *filters: str) -> list[str]:
    return git_lines(root, "for-each-ref", "--format=%(refname)", *filters, *_REFS)

"""Which release a commit is for, from the branches around it and from `.ci-operator.yaml`."""

import os
import re
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.loader.remotes import remotes_of, upstream_rank
from payload_lint.read.files.git import commit_of, current_branch, git_lines, repository_root
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import Release, version_numbers
from payload_lint.util.grouping import grouped

MAIN = ("main", "master")
CI_OPERATOR = ".ci-operator.yaml"
_REFS = [
    f"refs/{place}/{name}" for place in ("heads", "remotes/*") for name in (*MAIN, "release-[0-9]*", "openshift-[0-9]*")
]


class Clue(NamedTuple):
    """A release, and how it is known. One that `may_lag` is from a file that is raised by hand after each release.

    One that `is_default` is just the newest known, as nothing names any.
    """

    version: str
    origin: str
    may_lag: bool = False
    is_default: bool = False


class Branch(NamedTuple):
    name: str
    commit: str
    is_remote: bool


def release_of_checkout(start: str, tree: Tree) -> Clue | None:
    """The release that the work tree's changes are meant for."""
    branch, origin = target_branch(start)
    version = in_branch(branch)
    if version:
        return Clue(version, origin)
    root = repository_root(start)
    if not root:
        return None
    if branch in MAIN:
        return _among(["main"], root, tree)
    return _among(nearest_branches(root, "HEAD"), root, tree)


def release_of_commit(root: str, ref: str, commit: str, tree: Tree, current: str) -> Clue | None:
    """The release of a past commit, whose files are `tree`. Until they are cut, release branches follow main."""
    version = in_branch(ref)
    if version:
        return Clue(version, f"the branch {ref}")
    tips = _branches(root, f"--points-at={commit}")
    versions = sorted(filter(None, map(in_branch, tips)), key=version_numbers)
    if versions and (len(versions) == len(tips) or version_numbers(versions[0]) < version_numbers(current)):
        return Clue(versions[0], f"the branch release-{versions[0]}")
    return _among(nearest_branches(root, commit), root, tree)


def in_branch(name: str) -> str | None:
    match = re.search(r"(?:^|[/-])(?:release|openshift)-([4-9]\.[0-9]{1,3})$", name)
    return match[1] if match else None


def _among(branches: list[str], root: str, tree: Tree) -> Clue | None:
    """A single release branch decides. Where several branches share a commit, its own files do."""
    versions = sorted({*filter(None, map(in_branch, branches))}, key=version_numbers)
    on_main = any(name.rpartition("/")[2] in MAIN for name in branches)
    nearest = None
    if versions and not on_main:
        nearest = Clue(versions[0], f"the nearest branch, release-{versions[0]}")
        if len(versions) == 1:
            return nearest
    return _in_ci_operator(os.path.join(root, CI_OPERATOR), tree) or nearest


def _in_ci_operator(path: str, tree: Tree) -> Clue | None:
    if not tree.is_file(path):
        return None
    text = tree.read(path).data.decode(errors="replace")
    match = re.search(r"(?m)^[^#\n]*\btag:[^#\n]*openshift-([4-9]\.[0-9]{1,3})\b", text)
    if not match:
        return None
    return Clue(match[1], CI_OPERATOR, may_lag=True)


def nearest_branches(root: str, commit: str) -> list[str]:
    """The main and release branches that hold all of a commit's history that any of them holds."""
    try:
        branches = _branches(root)
        if not any(map(in_branch, branches)):
            return branches
        bases = [commit]
        own = git_lines(root, "rev-list", "--boundary", commit, "--not", *branches, "--")
        if own:
            bases = [line[1:] for line in own if line.startswith("-")]
        if len(bases) > 1:
            bases = git_lines(root, "merge-base", "--independent", *bases)
        if not bases:
            return []
        # A release branch with no commit of its own stays behind where main has moved on.
        tips = _branches(root, f"--points-at={bases[0]}")
        if tips and all(map(in_branch, tips)):
            return tips
        return _branches(root, f"--contains={bases[0]}")
    except LintError:  # there is no git, or no commit yet
        return []


def _branches(root: str, *filters: str) -> list[str]:
    return git_lines(root, "for-each-ref", "--format=%(refname)", *filters, *_REFS)


def target_branch(start: str) -> tuple[str, str]:
    """The branch that a pull request is for, or else the one that is checked out; and how that is known."""
    if os.environ.get("PULL_BASE_REF") and not _is_rehearsal(start):
        return os.environ["PULL_BASE_REF"], "$PULL_BASE_REF"
    if os.environ.get("GITHUB_BASE_REF"):
        return os.environ["GITHUB_BASE_REF"], "$GITHUB_BASE_REF"
    branch = current_branch(start) or ""
    return branch, f"the branch {branch}"


def _is_rehearsal(start: str) -> bool:
    """When Prow rehearses a job, its variables describe a pull request to the repository that configures the job."""
    root, base = repository_root(start), os.environ.get("PULL_BASE_SHA")
    if not root or not base:
        return False
    try:
        return commit_of(root, base) is None
    except LintError:  # there is no git
        return False


def release_branches(root: str, release: Release) -> dict[str, Branch]:
    """The branch of each release. It is the upstream's, as a fork's or a local one may hold what was never released."""
    rows = git_lines(root, "for-each-ref", "--sort=-committerdate", "--format=%(objectname) %(refname)", *_REFS)
    remotes = remotes_of(root, release)
    branches = []
    for commit, ref in map(str.split, rows):
        _, place, name = ref.split("/", 2)
        branches.append(Branch(name, commit, is_remote=place == "remotes"))
    branches.sort(key=lambda branch: (not branch.is_remote, upstream_rank(branch.name, remotes)))
    by_release = grouped(branches, lambda branch: in_branch(branch.name))
    return {version: candidates[0] for version, candidates in by_release.items() if version}

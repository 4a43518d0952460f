"""The main and release branches of a clone, and how they are related."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.loader.remotes import remotes_of, upstream_rank
from payload_lint.read.files.git import commit_of, current_branch, git_lines, repository_root
from payload_lint.release.facts import Release, known_releases, version_numbers
from payload_lint.util.grouping import grouped

MAIN = ("main", "master")
_REFS = [
    f"refs/{place}/{name}" for place in ("heads", "remotes/*") for name in (*MAIN, "release-[0-9]*", "openshift-[0-9]*")
]


class Branch(NamedTuple):
    name: str
    release: str
    commit: str
    is_remote: bool


def in_branch(name: str) -> str | None:
    """The release of a branch, by its name or its full ref. A feature branch's name may end like a release's."""
    match = re.fullmatch(r"(?:refs/heads/|refs/remotes/[^/]+/)?(?:release|openshift)-([4-9]\.[0-9]{1,3})", name)
    return match[1] if match else None


def named_by_ref(root: str, ref: str) -> str | None:
    """The release of the branch that a user's ref names. Only git can tell whether `a/release-4.20` is on a remote."""
    full_names = git_lines(root, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", ref)
    return in_branch(next(iter(full_names), ref))


def is_main(ref: str) -> bool:
    return ref.rpartition("/")[2] in MAIN


def was_cut_by(root: str, commit: str, version: str, branches: dict[str, Branch]) -> bool:
    """Whether a release's branch has stopped following main, and had done so by a commit of main.

    It has stopped if it has commits of its own, or if the branch of a later release has gone on without it.
    """
    tip = branches[version].commit
    later = {branch.commit for other, branch in branches.items() if version_numbers(other) > version_numbers(version)}
    later.discard(tip)
    mains = filter(is_main, branch_refs(root))
    cuts = git_lines(root, "merge-base", tip, commit, *mains, *later)
    if not cuts or not holds(root, commit, cuts[0]):
        return False
    return cuts[0] != tip or any(holds(root, other, tip) for other in later)


def release_after(version: str, branches: dict[str, Branch]) -> str:
    major, minor = version_numbers(version)
    known = known_releases()
    if version in known[:-1]:
        return known[known.index(version) + 1]
    if f"{major}.{minor + 1}" not in branches and f"{major + 1}.0" in branches:
        return f"{major + 1}.0"
    return f"{major}.{minor + 1}"


def last_of_major_before(root: str, version: str, branches: dict[str, Branch]) -> str | None:
    """The release that updates to an X.0. A later one of its major version may be a twin that only mirrors X.0."""
    major, _ = version_numbers(version)
    shared = ["HEAD", *filter(is_main, branch_refs(root))]
    if version in branches:
        shared.append(branches[version].commit)
    for other in sorted(branches, key=version_numbers, reverse=True):
        if version_numbers(other)[0] == major - 1:
            if git_lines(root, "rev-list", "--max-count=1", branches[other].commit, "--not", *shared, "--"):
                return other
    return None


def holds(root: str, later: str, earlier: str) -> bool:
    """Whether one commit has another in its history, or is that one."""
    return git_lines(root, "merge-base", later, earlier)[:1] == [commit_of(root, earlier)]


def nearest_branches(root: str, commit: str) -> list[str]:
    """The main and release branches that hold all of a commit's history that any of them holds."""
    try:
        branches = branch_refs(root)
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
        tips = branch_refs(root, f"--points-at={bases[0]}")
        if tips and all(map(in_branch, tips)):
            return tips
        return branch_refs(root, f"--contains={bases[0]}")
    except LintError:  # there is no git, or no commit yet
        return []


def branch_refs(root: str, *filters: str) -> list[str]:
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


def release_branches(root: str, release_in: Callable[[str], str | None] = in_branch) -> dict[str, Branch]:
    """The branch of each release. It is the upstream's, as a fork's or a local one may hold what was never released."""
    rows = git_lines(root, "for-each-ref", "--sort=-committerdate", "--format=%(objectname) %(refname)", *_REFS)
    remotes = remotes_of(root, Release(known_releases()[-1]))
    branches = []
    for commit, ref in map(str.split, rows):
        _, place, name = ref.split("/", 2)
        version = release_in(ref)
        if version:
            branches.append(Branch(name, version, commit, is_remote=place == "remotes"))
    branches.sort(key=lambda branch: (not branch.is_remote, upstream_rank(branch.name, remotes)))
    by_release = grouped(branches, lambda branch: branch.release)
    return {version: candidates[0] for version, candidates in by_release.items()}

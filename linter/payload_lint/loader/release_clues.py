"""Which release a commit is for, from the branches around it and from `.ci-operator.yaml`."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.loader.branches import (
    MAIN,
    branch_refs,
    in_branch,
    is_main,
    named_by_ref,
    nearest_branches,
    release_after,
    release_branches,
    target_branch,
    was_cut_by,
)
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import known_releases, nearest_release, version_numbers

CI_OPERATOR = ".ci-operator.yaml"


class Clue(NamedTuple):
    """A release, and how it is known. One that `may_lag` is main's, which may have moved on to a later release.

    One that `is_default` is just the newest known, as nothing names any.
    """

    version: str
    origin: str
    may_lag: bool = False
    is_default: bool = False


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
        return _on_main(root, "HEAD", tree)
    return _by_nearest_branches(root, "HEAD", tree)


def release_of_commit(root: str, ref: str, commit: str, tree: Tree, current: str) -> Clue | None:
    """The release of a past commit, whose files are `tree`. Until they are cut, release branches follow main."""
    version = named_by_ref(root, ref)
    if version:
        return Clue(version, f"the branch {ref}")
    tips = branch_refs(root, f"--points-at={commit}")
    versions = sorted(filter(None, map(in_branch, tips)), key=version_numbers)
    if versions and (len(versions) == len(tips) or version_numbers(versions[0]) < version_numbers(current)):
        return Clue(versions[0], f"the branch release-{versions[0]}")
    return _by_nearest_branches(root, commit, tree)


def _by_nearest_branches(root: str, commit: str, tree: Tree) -> Clue | None:
    """A single release branch decides. Where several share a commit, its own files may name a later one."""
    branches = nearest_branches(root, commit)
    versions = sorted({*filter(None, map(in_branch, branches))}, key=version_numbers)
    if not versions or any(map(is_main, branches)):
        return _on_main(root, commit, tree)
    tagged = _in_ci_operator(os.path.join(root, CI_OPERATOR), tree)
    if len(versions) > 1 and tagged and version_numbers(tagged.version) >= version_numbers(versions[0]):
        return tagged
    return Clue(versions[0], f"the nearest branch, release-{versions[0]}")


def _on_main(root: str, commit: str, tree: Tree) -> Clue | None:
    """`.ci-operator.yaml` lags, and so does our data. Main is for the first later release that has not been cut."""
    clue = _in_ci_operator(os.path.join(root, CI_OPERATOR), tree)
    version = known_releases()[-1]
    if clue:
        version = max(clue.version, nearest_release(clue.version), key=version_numbers)  # 4.23 is cut with 5.0
    with suppress(LintError):  # there is no git, or no commit yet
        branches = release_branches(root)
        while version in branches and was_cut_by(root, commit, version, branches):
            origin = f"the cut of {branches[version].name}"
            version = release_after(version, branches)
            clue = Clue(version, origin, may_lag=True)
    return clue


def _in_ci_operator(path: str, tree: Tree) -> Clue | None:
    if not tree.is_file(path):
        return None
    text = tree.read(path).data.decode(errors="replace")
    match = re.search(r"(?m)^[^#\n]*\btag:[^#\n]*openshift-([4-9]\.[0-9]{1,3})\b", text)
    if not match:
        return None
    return Clue(match[1], CI_OPERATOR, may_lag=True)

"""Which bundles a bundle replaces: as the user says, or else as its catalog, its siblings or the branches show."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.branches import Branch, release_branches
from payload_lint.loader.bundles.catalogs import Catalog
from payload_lint.loader.bundles.discovery import bundles_at, found_bundles, is_same_path
from payload_lint.loader.bundles.siblings import Siblings
from payload_lint.loader.previous_discovery import branches_before
from payload_lint.loader.release_choice import ChosenRelease
from payload_lint.loader.sides import commit_named
from payload_lint.model.bundles.facts import is_same_operator, version_of
from payload_lint.model.cvo import StartSource
from payload_lint.read.files.bundles import Bundle, bundles_in, parent_of
from payload_lint.read.files.git import GitTree, repository_root
from payload_lint.read.files.inputs import form_of
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import version_numbers


class Replaced(NamedTuple):
    """A bundle that clusters update from; the directory or the git ref `where` it is; and how it was found."""

    bundle: Bundle
    where: str
    source: StartSource


def counterpart(bundle: Bundle, others: Sequence[Bundle], top: str = "") -> Bundle | None:
    """The same operator's bundle among some others. `top` is what their directories have in place of this one's."""
    alike = [other for other in others if is_same_operator(other, bundle)]
    place = os.path.relpath(bundle.directory)

    def likeness(other: Bundle) -> tuple[object, ...]:
        is_same_place = os.path.relpath(other.directory, top or ".") == place
        is_beside = os.path.relpath(parent_of(other.directory), top or ".") == parent_of(place)
        return is_same_place, is_beside, other.files[0].name == bundle.files[0].name, version_of(other) or ()

    return max(alike, key=likeness, default=None)


def named_predecessors(name: str, bundles: Sequence[Bundle], config: Config, tree: Tree) -> list[Replaced | None]:
    """What a value of --previous names for each bundle."""
    if name and tree.is_directory(name):
        return [old and Replaced(old, old.directory, "named") for old in _in_directory(name, bundles, tree)]
    root, commit = commit_named(name, config)
    if commit is None:
        return [None for _ in bundles]
    with GitTree(root, commit, name) as files:
        olds = [_in_commit(bundle, files, root) for bundle in bundles]
        if files.is_incomplete:
            raise LintError(f"at {name}: git cannot give all of the files; a partial clone may lack them")
    return [old and Replaced(old, name, "named") for old in olds]


def _in_directory(directory: str, bundles: Sequence[Bundle], tree: Tree) -> list[Bundle | None]:
    """If one bundle is linted and one is named, they are a pair whatever their names."""
    if form_of(tree, directory) != "component":
        return [None for _ in bundles]
    named = bundles_at(tree, directory).taken
    if len(named) == len(bundles) == 1:
        return [named[0]]
    candidates = named or found_bundles(tree, directory).taken
    return [counterpart(bundle, candidates, directory) for bundle in bundles]


def found_predecessors(
    bundle: Bundle, chosen: ChosenRelease, config: Config, tree: Tree, notices: list[str]
) -> list[Replaced]:
    """A branch comes before a sibling that is only skipped, since a repository may keep a few very old bundles."""
    catalog, siblings = Catalog(tree, bundle, notices), Siblings(tree, bundle)
    channels = catalog.edges()
    if channels:
        olds = filter(None, (siblings.replaced_by(edges) or siblings.skipped_by(edges) for edges in channels))
        return [Replaced(old, old.directory, "catalog") for old in {old.files[0]: old for old in olds}.values()]
    edges = catalog.own_edges()
    old = siblings.replaced_by(edges)
    if old is None:
        on_branches = _on_branches(bundle, chosen, config)
        if on_branches:
            return on_branches
        old = siblings.skipped_by(edges)
    return [Replaced(old, old.directory, "sibling")] if old else []


def _on_branches(bundle: Bundle, chosen: ChosenRelease, config: Config) -> list[Replaced]:
    """Whatever a clone lacks is passed over."""
    root = repository_root(bundle.directory)
    if root is None:
        return []
    replaced = []
    with suppress(LintError):  # there is no git, or no commit yet
        branches = [branch for branch, _ in branches_before(root, chosen, config)] or _branch_of_version(root, bundle)
        for branch in branches:
            with GitTree(root, branch.commit, branch.name, offline=True) as files:
                old = _in_commit(bundle, files, root)
                if old and not files.is_incomplete and not _is_later(old, bundle):
                    replaced.append(Replaced(old, branch.name, "git"))
    return replaced


def _branch_of_version(root: str, bundle: Bundle) -> list[Branch]:
    """An operator with versions of its own names its branches for them. This is the last one before the bundle's."""
    version = version_of(bundle)
    branches = release_branches(root, _own_version_in)
    earlier = [number for number in branches if version and version_numbers(number) < version[:2]]
    return [branches[number] for number in sorted(earlier, key=version_numbers)[-1:]]


def _own_version_in(ref: str) -> str | None:
    match = re.fullmatch(r"refs/(?:heads|remotes/[^/]+)/release-([0-9]{1,4}\.[0-9]{1,4})", ref)
    return match[1] if match else None


def _is_later(old: Bundle, new: Bundle) -> bool:
    old_version, new_version = version_of(old), version_of(new)
    return old_version is not None and new_version is not None and old_version > new_version


def _in_commit(bundle: Bundle, files: GitTree, root: str) -> Bundle | None:
    """The bundle as it was: in the same directory, in one beside it, or anywhere else in the repository."""
    old = counterpart(bundle, bundles_in(files, bundle.directory))
    if old is None and not is_same_path(bundle.directory, root):
        old = counterpart(bundle, bundles_at(files, parent_of(bundle.directory)).taken)
    return old or counterpart(bundle, found_bundles(files, os.path.relpath(root)).taken)

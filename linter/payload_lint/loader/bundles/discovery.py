"""Which bundles a run checks: those that its paths or its config name, or else those that the repository has."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.model.bundles.facts import version_of
from payload_lint.read.files.bundles import (
    ANNOTATIONS,
    MANIFESTS,
    Bundle,
    bundle_directory,
    bundles_in,
    parent_of,
    subdirectories,
)
from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.path_specs import PathSpec
from payload_lint.read.files.repository.directories import USUAL_NAMES, files_below, steps_below
from payload_lint.read.files.repository.left_out import RulesOfThumb
from payload_lint.read.files.source import EXTENSIONS
from payload_lint.read.files.tree import Tree, join
from payload_lint.read.yaml.headers import holds_object
from payload_lint.util.grouping import grouped
from payload_lint.util.versions import Version, normalized, parse_version

_NAMED_LIKE_CSV = re.compile(r"(?:clusterserviceversion.*|[._-]csv)\.(?:ya?ml|json)$", re.IGNORECASE)
_STUBS = "bases"  # kustomize fills in the ClusterServiceVersion that lies there


class Bundles(NamedTuple):
    """The bundles to check, and the directories of those that are `left_out`."""

    taken: Sequence[Bundle] = ()
    left_out: Sequence[str] = ()


def joined(several: Iterable[Bundles]) -> Bundles:
    """A bundle that is reached twice is taken once, and is taken if either way takes it."""
    several = list(several)
    taken = {os.path.abspath(bundle.files[0].path): bundle for one in several for bundle in one.taken}
    directories = {bundle.directory for bundle in taken.values()}
    left_out = {directory for one in several for directory in one.left_out if directory not in directories}
    return Bundles(list(taken.values()), sorted(left_out))


def bundles_at(tree: Tree, path: str) -> Bundles:
    """What a path names: a bundle, its manifests/, one of its files, or a directory of an operator's bundles."""
    if tree.is_file(path):
        directory = os.path.dirname(path)
        if os.path.abspath(path).endswith(ANNOTATIONS):
            directory = join(parent_of(directory), MANIFESTS)
        bundles = bundles_in(tree, bundle_directory(directory))
        return Bundles([one for one in bundles if any(is_same_path(file.path, path) for file in one.files)])
    if not tree.is_directory(path):
        return Bundles()
    bundles = bundles_in(tree, bundle_directory(path))
    if any(one.annotations or is_same_path(os.path.dirname(one.files[0].path), path) for one in bundles):
        return Bundles(bundles)
    if any(holds_object(tree.read(file).data) for file in tree.files(path) if file.endswith(EXTENSIONS)):
        return Bundles()  # the directory has manifests of its own
    if bundles:
        return Bundles(bundles)
    return _newest(tree, [directory for directory in subdirectories(tree, path) if not directory.endswith(_STUBS)])


def is_same_path(first: str, second: str) -> bool:
    return os.path.abspath(first) == os.path.abspath(second)


def configured_bundles(tree: Tree, specs: Sequence[PathSpec], lenient: bool) -> Bundles:
    """If `lenient`, an entry may match nothing."""
    several = []
    for spec in specs:
        bundles = joined(bundles_at(tree, path) for path in expand_glob(tree, spec.base, spec.pattern))
        if not bundles.taken and not lenient:
            raise LintError(f'the config\'s bundle "{spec.pattern}" matches no directory with a ClusterServiceVersion')
        several.append(bundles)
    return joined(several)


def found_bundles(tree: Tree, root: str) -> Bundles:
    """The bundles at and below a directory. One among an operator's assets is an operand."""
    rules = RulesOfThumb(tree, root)
    candidates, left_out = [], []
    for manifests in _likely_directories(tree, files_below(tree, root)):
        if os.path.basename(manifests) == _STUBS or not set(USUAL_NAMES).isdisjoint(steps_below(root, manifests)):
            continue
        directory = bundle_directory(manifests)
        if not rules.left_out_with(join(manifests, "*")):
            candidates.append(directory)
        elif any(bundle.annotations for bundle in bundles_in(tree, directory)):
            left_out.append(directory)
    by_parent = grouped(dict.fromkeys(candidates), parent_of)
    return joined([*(_newest(tree, siblings) for siblings in by_parent.values()), Bundles((), left_out)])


def _likely_directories(tree: Tree, paths: list[str]) -> list[str]:
    """The directories that may hold a ClusterServiceVersion, to judge by names alone."""
    directories = []
    for path in paths:
        directory, name = os.path.split(path)
        if _NAMED_LIKE_CSV.search(name) or re.search(rf"bundle[^/]*/{MANIFESTS}$", directory):
            directories.append(directory)
        elif f"/{path}".endswith(f"/{ANNOTATIONS}"):
            directories.append(join(os.path.dirname(directory), MANIFESTS))
        elif name.endswith(".package.yaml"):
            directories += subdirectories(tree, directory)
    return [directory for directory in dict.fromkeys(directories) if tree.is_directory(directory)]


def version_in_name(directory: str) -> Version | None:
    name = os.path.basename(os.path.abspath(directory))
    return parse_version(normalized(name)) if "." in name else None


def _newest(tree: Tree, siblings: list[str]) -> Bundles:
    """A directory that is named for a version holds a published bundle, unless none of its siblings is newer."""
    versions = {directory: version for directory in siblings if (version := version_in_name(directory))}
    taken = [bundle for directory in siblings if directory not in versions for bundle in bundles_in(tree, directory)]
    latest = max(filter(None, map(version_of, taken)), default=None)
    left_out = []
    for directory in sorted(versions, key=versions.__getitem__, reverse=True):
        if latest and versions[directory] < latest:
            left_out.append(directory)
        elif bundles := bundles_in(tree, directory):
            taken += bundles
            latest = versions[directory]
    return Bundles(taken, left_out if taken else [])

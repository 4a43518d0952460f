"""The other side of a comparison: a directory, an image or a commit, each read by its own config and Dockerfile."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from payload_lint.config.file import FILE_NAME, Config, nearest_config
from payload_lint.config.options import Options
from payload_lint.errors import LintError
from payload_lint.loader.bundles.discovery import bundles_at
from payload_lint.loader.inputs import read_everything, read_for_cvo, with_operands_and_bundles
from payload_lint.loader.release_choice import stated_release
from payload_lint.loader.release_clues import Clue, release_of_commit
from payload_lint.read.files.bundles import bundles_in
from payload_lint.read.files.git import GitTree, commit_of, git_lines, repository_root
from payload_lint.read.files.inputs import Input, NoManifests, form_of, read_input
from payload_lint.read.files.path_specs import PathSpec
from payload_lint.read.files.repository.discovery import Build, discover
from payload_lint.read.files.tree import Tree, join


class Side(NamedTuple):
    """The files, and their release if anything names it. A commit that shipped nothing has no files."""

    inputs: Input | None
    release: Clue | None = None


def read_side(flag: str, where: str, config: Config, tree: Tree, current: str, merge_base: str = "") -> Side:
    """Read what `where` names, or for a ref, its `merge_base` with another.

    `current` is the release that it is compared with, and `flag` is for messages.
    """
    with_operands = flag != "--previous"  # their updates are the operator's business, and a bundle has its own past
    try:
        if where and tree.is_directory(where):
            inputs = _read_directory(where, tree, config, with_operands)
            return Side(inputs, _stated(inputs))
        return _read_commit(where, config, current, merge_base, with_operands)
    except LintError as error:
        raise LintError(f"{flag}: {error}") from None


def _read_directory(directory: str, tree: Tree, config: Config, with_operands: bool) -> Input:
    """Another checkout gets the operands that a run like this one would take there."""
    if form_of(tree, directory) != "component":
        return read_input(tree, [directory], (), "")
    if is_bundles_directory(tree, directory):
        return Input("component", directory, [], bundles=bundles_at(tree, directory).taken)
    if not with_operands or (config.options.paths and not config.options.operands):
        return _read_component(directory, tree)
    own = os.path.join(directory, FILE_NAME)
    there = Config(Options(config=own if tree.is_file(own) else os.devnull), tree)
    there.base = directory
    named = tuple(join(directory, os.path.relpath(path, config.base or ".")) for path in config.options.operands)
    try:
        inputs = _read_component(directory, tree)
    except NoManifests:
        return read_everything(tree, Options(operands=named), there, lenient=True)
    return with_operands_and_bundles(tree, inputs, Options(operands=named), there, lenient=True)


def is_bundles_directory(tree: Tree, name: str) -> bool:
    """Whether a side is only a bundle or an operator's bundles, and not a checkout, which may have more."""
    if not name or not tree.is_directory(name) or form_of(tree, name) != "component":
        return False
    is_checkout = any(tree.exists(join(name, sign)) for sign in (".git", FILE_NAME, "go.mod", "Dockerfile"))
    return bool(bundles_in(tree, name) if is_checkout else bundles_at(tree, name).taken)


def _read_component(directory: str, tree: Tree) -> Input:
    """The directory may be another checkout, a part of a checkout, or just some manifests."""
    config_path = os.path.join(directory, FILE_NAME)
    if not tree.is_file(config_path):
        config_path = nearest_config(directory, tree) or ""
    specs: Sequence[PathSpec] = []
    if config_path:
        specs = Config(Options(config=config_path), tree).paths
    home, build = os.path.dirname(config_path), Build()
    if not specs:
        home = directory
        top = repository_root(directory)
        if top and top != repository_root("."):
            home = top
        specs, _, _, build = discover(tree, home)
    if specs and os.path.abspath(home) == os.path.abspath(directory):
        return read_input(tree, (), specs, directory)._replace(build=build)
    return read_input(tree, [directory], specs, directory)._replace(named=None, build=build)


def repository_of(config: Config) -> str | None:
    """The top of the repository that holds what is linted."""
    paths = config.options.paths or config.options.operands
    if paths and os.path.exists(paths[0]):
        return repository_root(paths[0])
    return repository_root(config.base or ".")


def commit_named(ref: str, config: Config) -> tuple[str, str | None]:
    """The top of the repository, and the commit that a user's ref names. HEAD names none before the first is made."""
    root = repository_of(config)
    if not root:
        start = next(iter(config.options.paths), config.base or ".")
        raise LintError(f'"{ref}" is not a directory, and {start} is not in a git repository')
    if re.search(r"[^./]\.\.|\.\.[^./]", ref):
        raise LintError(f'"{ref}" is a range; name one commit, or with diff, write OLD NEW or OLD... NEW')
    commit = commit_of(root, ref)
    if not commit and ref != "HEAD":
        raise LintError(f'"{ref}" is neither a directory nor a git ref (a shallow clone may lack it)')
    return root, commit


def _read_commit(ref: str, config: Config, current: str, merge_base: str, with_operands: bool) -> Side:
    root, commit = commit_named(ref, config)
    if not commit:
        return Side(None)
    if merge_base:
        bases = git_lines(root, "merge-base", commit, commit_of(root, merge_base) or "HEAD")
        if not bases:
            raise LintError(f'"{ref}" shares no history with {merge_base}; a shallow clone must be deepened first')
        commit = bases[0]
    with GitTree(root, commit, ref) as files:
        try:
            inputs = shipped_in(files, config, with_operands)
        except LintError as error:
            raise LintError(f"at {ref}: {error}") from None
        if files.is_incomplete:
            raise LintError(f"at {ref}: git cannot give all of the files; a partial clone or a submodule may lack them")
        if inputs is None:
            return Side(None)
        if merge_base:
            return Side(inputs, _stated(inputs))
        return Side(inputs, _stated(inputs) or release_of_commit(root, ref, commit, files, current))


def shipped_in(commit: GitTree, config: Config, with_operands: bool = False) -> Input | None:
    """What a run with these settings would have linted at a commit, if anything."""
    own = _config_then(config, commit)
    read = read_everything if with_operands else read_for_cvo
    try:
        inputs = read(commit, config.options, own, lenient=True)
    except NoManifests:
        return None
    return inputs._replace(named=None) if inputs.all_files else None


def _config_then(config: Config, files: Tree) -> Config:
    """A commit with no config, or with a broken one that this change may be repairing, is read by today's."""
    path = config.options.config or nearest_config(config.base or ".", files)
    if path and files.is_file(path):
        with suppress(LintError):
            return Config(Options(config=path), files)
    return config


def _stated(inputs: Input) -> Clue | None:
    version = stated_release(inputs)
    return Clue(version, "") if version else None

"""The other side of a comparison: a directory, an image or a commit, each read by its own config and Dockerfile."""

import os
from contextlib import suppress
from typing import NamedTuple

from payload_lint.config.file import FILE_NAME, Config, nearest_config
from payload_lint.config.options import Options
from payload_lint.errors import LintError
from payload_lint.loader.branches import Clue, release_of_commit
from payload_lint.loader.release_choice import stated_release
from payload_lint.read.files.discovery import discover
from payload_lint.read.files.git import GitTree, commit_of, git_lines, repository_root
from payload_lint.read.files.inputs import Input, NoManifests, form_of, read_input
from payload_lint.read.files.tree import Tree


class Side(NamedTuple):
    """The files, and their release if anything names it. A commit that shipped nothing has no files."""

    given: Input | None
    release: Clue | None = None


def read_side(flag: str, where: str, config: Config, tree: Tree, current: str, merge_base: bool = False) -> Side:
    """Read what `where` names. `current` is the release that it is compared with, and `flag` is for messages."""
    try:
        if where and tree.is_directory(where):
            given = _read_directory(where, tree)
            return Side(given, _stated(given))
        return _read_commit(where, config, current, merge_base)
    except LintError as error:
        raise LintError(f"{flag}: {error}") from None


def _read_directory(directory: str, tree: Tree) -> Input:
    """It may be a payload, another checkout, a directory of one, or just some manifests."""
    if form_of(tree, directory) != "component":
        return read_input(tree, [directory], (), "")
    top = repository_root(directory)
    elsewhere = top if top != repository_root(".") else None
    path = os.path.join(directory, FILE_NAME)
    path = path if tree.is_file(path) else nearest_config(directory, tree) or ""
    configured = Config(Options(config=path), tree).paths if path else []
    specs = configured or discover(tree, elsewhere or directory).specs
    home = os.path.dirname(path) if configured else elsewhere or directory
    is_checkout = specs and os.path.abspath(home) == os.path.abspath(directory)
    return read_input(tree, () if is_checkout else [directory], specs, directory)._replace(named=None)


def _read_commit(ref: str, config: Config, current: str, merge_base: bool) -> Side:
    paths = config.options.paths
    start = paths[0] if paths and os.path.exists(paths[0]) else config.base or "."
    if not (root := repository_root(start)):
        raise LintError(f'"{ref}" is not a directory, and {start} is not in a git repository')
    if not (commit := commit_of(root, ref)):
        if ref == "HEAD":  # the first commit is being made
            return Side(None)
        raise LintError(f'"{ref}" is neither a directory nor a git ref (a shallow clone may lack it)')
    if merge_base:
        if not (bases := git_lines(root, "merge-base", commit, "HEAD")):
            raise LintError(f'"{ref}" shares no history with HEAD; a shallow clone must be deepened first')
        commit = bases[0]
    with GitTree(root, commit, ref) as files:
        try:
            own = _config_then(config, files)
            given = read_input(files, paths, own.paths, own.base, lenient=True)._replace(named=None)
        except NoManifests:
            return Side(None)
        except LintError as error:
            raise LintError(f"at {ref}: {error}") from None
        return Side(
            given, _stated(given) or (None if merge_base else release_of_commit(root, ref, commit, files, current))
        )


def _config_then(config: Config, files: Tree) -> Config:
    """A commit with no config, or with a broken one that this change may be repairing, is read by today's."""
    path = config.options.config
    path = (path if files.is_file(path) else None) if path else nearest_config(config.base or ".", files)
    with suppress(LintError):
        return Config(Options(config=path), files) if path else config
    return config


def _stated(given: Input) -> Clue | None:
    return Clue(version, "") if (version := stated_release(given)) else None

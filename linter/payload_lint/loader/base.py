"""The base of a change, and which of its files prove what a component shipped before."""

import os
from contextlib import suppress
from functools import partial

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.bundles.discovery import version_in_name
from payload_lint.loader.sides import Side, read_side, repository_of
from payload_lint.read.files.bundles import bundles_in
from payload_lint.read.files.git import commit_of, run_git
from payload_lint.read.files.inputs import Input
from payload_lint.read.files.repository.directories import upwards
from payload_lint.read.files.repository.discovery import ships_nothing
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import known_releases


def read_base(inputs: Input, config: Config, tree: Tree) -> Side:
    """The base of --since. In a pre-commit hook the change is the commit that is being made, so HEAD is its base.

    Raises LintError if the change empties the image, as the files that were found instead do not ship.
    """
    read = partial(read_side, "--since", config=config, tree=tree, current=known_releases()[-1], merge_base="HEAD")
    side = Side(None)
    if config.options.since is not None:
        side = read(config.options.since)
    elif os.environ.get("PRE_COMMIT") and inputs.form == "component":
        with suppress(LintError):  # nobody asked for HEAD, so it may be unreadable
            side = read("HEAD")
    base = side.inputs
    if base and base.all_files[0].ref and base.dockerfile not in ("", inputs.dockerfile) and not config.paths:
        if tree.is_file(base.dockerfile) and ships_nothing(tree, base.root, base.dockerfile):
            raise LintError(
                f"{base.dockerfile} no longer copies any manifest to /manifests, so its image ships none;"
                " if another file builds the image now, run: payload-lint init --dockerfile FILE"
            )
    return side


def with_changed_bundles(inputs: Input, config: Config, tree: Tree) -> Input:
    """An earlier version's bundle is checked after all if the change adds or edits it, as a backport does."""
    earlier = {os.path.abspath(path): path for path in inputs.bundles_left_out if version_in_name(path)}
    root = repository_of(config)
    if not earlier or not root:
        return inputs
    paths = []
    with suppress(LintError):  # there is no git, or no commit yet
        base = commit_of(root, config.options.since or "HEAD") or "HEAD"
        paths += run_git(root, "ls-files", "--others", "--exclude-standard", "-z").split(b"\0")
        paths += run_git(root, "diff", "--name-only", "--no-renames", "-z", "--merge-base", base).split(b"\0")
    touched = {step for path in paths for step in upwards(os.path.join(root, os.fsdecode(path)))}
    changed = [directory for absolute, directory in earlier.items() if absolute in touched]
    return inputs._replace(
        bundles=[*inputs.bundles, *(bundle for directory in changed for bundle in bundles_in(tree, directory))],
        bundles_left_out=[directory for directory in inputs.bundles_left_out if directory not in changed],
    )


def comparable_files(base: Input | None, inputs: Input, config: Config) -> list[SourceFile]:
    """The base's files for the CVO, as far as the linted files would include them if they still shipped."""
    if base is None or base.form != "component":
        return []
    if base.listed and not inputs.listed:
        return []  # the base is a whole image, and what is linted may be one of its directories
    if inputs.build.text != base.build.text and inputs.build.unfollowed - base.build.unfollowed:
        return []  # a new step of the Dockerfile may ship any of them
    files = [file for file in base.files if not file.origin.is_operand]
    linted = {file.path for file in inputs.files}
    root = repository_of(config)
    if root and any(file.ref and file.path not in linted for file in files):
        absent = _not_checked_out(root)
        return [file for file in files if os.path.abspath(file.path) not in absent]
    return files


def changed_operands(base: Input | None, inputs: Input) -> list[SourceFile]:
    """The base's files of operands that the change removes or edits, unless no operands are linted now."""
    linted = {file.data for file in inputs.files if file.origin.is_operand}
    if base is None or not linted:
        return []
    return [file for file in base.files if file.origin.is_operand and file.data not in linted]


def _not_checked_out(root: str) -> set[str]:
    """The paths that a sparse checkout leaves out of the work tree."""
    entries = os.fsdecode(run_git(root, "ls-files", "-t", "-z")).split("\0")
    return {os.path.join(root, entry.removeprefix("S ")) for entry in entries if entry.startswith("S ")}

"""The entries of the config's `paths`, which a Dockerfile is read into too."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.globs import expand_glob, matches_path
from payload_lint.read.files.tree import Tree


class PathSpec(NamedTuple):
    """A directory, file or glob under `base`, and what becomes of its files."""

    base: str
    pattern: str
    exclude: tuple[str, ...] = ()
    rename: str | None = None


def spec_paths(tree: Tree, spec: PathSpec) -> list[str]:
    """The files that an entry stands for."""
    matches = expand_glob(tree, spec.base, spec.pattern)
    paths = [path for match in matches for path in (tree.files(match) if tree.is_directory(match) else [match])]
    return [path for path in paths if not any(matches_path(path, spec.base, glob) for glob in spec.exclude)]


def spec_files(tree: Tree, spec: PathSpec) -> dict[str, str]:
    """The same, by their names in the image."""
    return {spec.rename or os.path.basename(path): path for path in spec_paths(tree, spec)}


def listed_files(tree: Tree, specs: Sequence[PathSpec], lenient: bool) -> dict[str, str]:
    """Each file's path, and its name in the image. As in a Dockerfile, a later file replaces an earlier."""
    by_name: dict[str, str] = {}
    for spec in specs:
        if not lenient and not expand_glob(tree, spec.base, spec.pattern):
            raise LintError(f'the config\'s path "{spec.pattern}" matches nothing')
        paths = spec_paths(tree, spec)
        if spec.rename and len(paths) > 1:
            raise LintError(
                f'the config\'s path "{spec.pattern}" has "as", so it must match one file, not {len(paths)}'
            )
        by_name = {name: path for name, path in by_name.items() if not (spec.rename and path in paths)}
        by_name |= {spec.rename or os.path.basename(path): path for path in paths}
    return {path: name for name, path in by_name.items()}

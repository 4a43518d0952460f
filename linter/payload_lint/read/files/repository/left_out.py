"""The rules of thumb by which a file that holds an object is still not taken for an operand."""

import os
import re

from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.repository.directories import USUAL_NAMES, steps_below
from payload_lint.read.files.source import EXTENSIONS
from payload_lint.read.files.tree import Tree, join

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_NOT_SHIPPED = re.compile(r"_.*|docs?|examples?|hack|tools|staging|third_party")
_FOR_THE_INSTALLER = re.compile(r"bootkube|bootstrap.*")
_GENERATORS_DIRECTORIES = ("base", "common")


class RulesOfThumb:
    """They judge only what lies below `top`, so a directory that the user names is always read."""

    def __init__(self, tree: Tree, top: str) -> None:
        self._tree = tree
        self._top = top
        self._is_input: dict[str, bool] = {}

    def left_out_with(self, path: str, embedded_from: str | None = None) -> str | None:
        """The directory with which a file is left out, or the file itself; None if it is taken.

        What some code embeds does ship, whatever its directories are called below that code.
        """
        shipped_from = len(steps_below(self._top, path if embedded_from is None else embedded_from))
        directory = self._top
        *steps, name = steps_below(self._top, path)
        for depth, step in enumerate(steps):
            directory = join(directory, step)
            if _FOR_THE_INSTALLER.fullmatch(step) or (depth < shipped_from and _NOT_SHIPPED.fullmatch(step)):
                return directory
            is_above_usual_directory = not set(USUAL_NAMES).isdisjoint(steps[depth:])
            if not is_above_usual_directory and self._is_generators_input(directory):
                return directory
        if steps and any(self._tree.is_file(join(directory, other)) for other in KUSTOMIZATIONS):
            return directory
        return path if ".patch." in name else None

    def _is_generators_input(self, directory: str) -> bool:
        if directory not in self._is_input:
            parent, name = os.path.split(directory)
            is_source = name in _GENERATORS_DIRECTORIES and self._has_output(parent)
            self._is_input[directory] = is_source or name == "patches"
        return self._is_input[directory]

    def _has_output(self, parent: str) -> bool:
        """Generated manifests count, and generated Go code does not."""
        patterns = [f"{above}generated/{below}*" for above in ("", "*/", "*/*/") for below in ("", "*/")]
        return any(path.endswith(EXTENSIONS) for one in patterns for path in expand_glob(self._tree, parent, one))

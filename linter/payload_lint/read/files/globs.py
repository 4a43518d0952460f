"""The patterns in a config file. `**` stands for any number of directories, none included."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint.read.files.tree import Tree, join


def expand_glob(tree: Tree, base: str, pattern: str) -> list[str]:
    """The files and directories under `base` that a pattern names. A `*` does not cross a slash."""
    paths = ["/" if pattern.startswith("/") else base]
    for step in pattern.split("/"):
        if step == "**":
            paths = [below for top in paths if tree.is_directory(top) for below in _directories(tree, top)]
        elif any(char in step for char in "*?["):
            paths = [join(d, n) for d in paths if tree.is_directory(d) for n in tree.names(d) if fnmatchcase(n, step)]
        elif step:
            paths = [join(directory, step) for directory in paths]
    return [*dict.fromkeys(os.path.normpath(path) for path in paths if tree.is_file(path) or tree.is_directory(path))]


def matches_path(path: str, base: str, glob: str) -> bool:
    """Whether a glob matches a file's name, or its path from `base`.

    Stored configs rely on a `*` crossing slashes here, as in `vendor/*`, so it does.
    """
    forms = (os.path.basename(path), os.path.relpath(path, base or "."))
    return any(fnmatchcase(form, variant) for variant in _variants(glob) for form in forms)


def _variants(glob: str) -> list[str]:
    """The glob with each `**/` read both as no directory and as some."""
    head, separator, rest = glob.partition("**/")
    return [head + middle + tail for tail in _variants(rest) for middle in ("", "*/")] if separator else [glob]


def _directories(tree: Tree, top: str) -> Iterator[str]:
    """A directory and those below it. As in a shell, hidden ones and links are not entered."""
    yield top
    for name in tree.names(top):
        if not name.startswith(".") and tree.is_directory(path := join(top, name)) and not tree.is_link(path):
            yield from _directories(tree, path)

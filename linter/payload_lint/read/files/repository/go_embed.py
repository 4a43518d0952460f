"""The files that a repository's Go code builds into its programs."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.repository.directories import is_fixture, steps_below
from payload_lint.read.files.tree import Tree, join

_DIRECTIVE = re.compile(rb"^[ \t]*//go:embed[ \t]+(.+)", re.MULTILINE)
_PATTERN = re.compile(r'"((?:[^"\\]|\\.)*)"|`([^`]*)`|(\S+)')
_BINDATA_SOURCE = re.compile(rb"^// (\S+\.(?:ya?ml|json)\S*)", re.MULTILINE)


def embedded_files(tree: Tree, top: str, files: list[str]) -> dict[str, str]:
    """Each file that the Go code among some `files` embeds, with the directory of that code.

    Go embeds only what lies at or below the code, so code that has nothing else there is not read.
    """
    code = [path for path in files if path.endswith(".go") and not path.endswith("_test.go")]
    with_data = {directory for directory in set(map(os.path.dirname, code)) if _has_more_than_code(tree, directory)}
    embedded = {}
    for path in code:
        directory, name = os.path.split(path)
        if fnmatchcase(name, "*bindata*.go"):
            embedded.update(dict.fromkeys(_listed_by_go_bindata(tree, top, path), directory))
        if directory in with_data:
            for pattern in _patterns(tree.read(path).data):
                embedded.update(dict.fromkeys(_matches(tree, directory, pattern), directory))
    return {path: directory for path, directory in embedded.items() if not _is_test_data(directory, path)}


def _has_more_than_code(tree: Tree, directory: str) -> bool:
    return not all(name.endswith(".go") for name in tree.names(directory))


def _is_test_data(directory: str, path: str) -> bool:
    return any(is_fixture(step, among_operands=True) for step in steps_below(directory, path)[:-1])


def _listed_by_go_bindata(tree: Tree, top: str, path: str) -> list[str]:
    """go-bindata names its sources at the top of the file that it writes, from the top of the repository."""
    head = tree.read(path).data.partition(b"\npackage ")[0]
    sources = (join(top, os.fsdecode(source)) for source in _BINDATA_SOURCE.findall(head))
    return list(filter(tree.is_file, sources))


def _patterns(code: bytes) -> Iterator[str]:
    for line in _DIRECTIVE.findall(code):
        for quoted, raw, bare in _PATTERN.findall(os.fsdecode(line)):
            yield quoted or raw or bare


def _matches(tree: Tree, directory: str, pattern: str) -> Iterator[str]:
    """Go's patterns have no `**`, negate a class with `^`, and cannot lead upwards."""
    glob = re.sub(r"\*+", "*", pattern.removeprefix("all:")).replace("[^", "[!")
    if not glob or glob.startswith("/") or ".." in glob.split("/"):
        return
    for match in expand_glob(tree, directory, glob):
        if tree.is_directory(match):
            yield from _in_directory(tree, match, with_hidden=pattern.startswith("all:"))
        else:
            yield match


def _in_directory(tree: Tree, top: str, with_hidden: bool) -> Iterator[str]:
    """Go leaves out links, other modules, and unless the pattern starts with `all:`, names that start with . or _."""
    directories = [top]
    for directory in directories:
        names = tree.names(directory)
        if "go.mod" in names:
            continue
        for name in names:
            path = join(directory, name)
            if name == ".git" or (name.startswith((".", "_")) and not with_hidden) or tree.is_link(path):
                continue
            if tree.is_directory(path):
                directories.append(path)
            else:
                yield path

"""Walks a repository's directories, less those that hold tests and other people's code."""

import os
import re
from collections import deque
from collections.abc import Iterator

from payload_lint.read.files.tree import Tree, join

USUAL_NAMES = ("bindata", "assets")
_OF_OTHERS = ("vendor", "node_modules")
_FIXTURES = re.compile(
    r"(?:(?:e2e|unit|integration)[-_]?)?tests?|e2e|testing|_*fixtures?_*"
    r"|_*(?:tests?|e2e)[-_]?(?:data|assets|bindata|fixtures?|manifests?|files|resources|cases|inputs?|yamls?)_*"
)
_HAS_WORD_FOR_TESTS = re.compile(r"(?:^|[-_])(?:tests?|e2e|fixtures?|testdata)(?:$|[-_])|^test(?:util|helper|lib)")
# A repository is mostly Go files. Anything else may be a directory, whatever its name ends in.
_GO = ".go"


def is_fixture(name: str, among_operands: bool) -> bool:
    """Whether a directory holds test data. Among the operands, one such as network-test may well be an operand."""
    if _FIXTURES.fullmatch(name):
        return True
    return not among_operands and _HAS_WORD_FOR_TESTS.search(name) is not None


def steps_below(top: str, path: str) -> list[str]:
    relative = os.path.relpath(path or ".", top or ".")
    return [] if relative == "." else relative.split(os.sep)


def upwards(path: str) -> Iterator[str]:
    """A path, and each directory around it."""
    while path != os.path.dirname(path):
        yield path
        path = os.path.dirname(path)
    yield path


def files_below(tree: Tree, top: str, among_operands: bool = False) -> list[str]:
    """The paths of the files at and below a directory, less hidden ones.

    Links to directories are followed only among the operands, as below a usual name, and to each target only once.
    """
    files = []
    followed: set[str] = set()
    pending = deque([(top, among_operands)])
    while pending:
        directory, is_among_operands = pending.popleft()
        for name in tree.names(directory):
            path = join(directory, name)
            if name.startswith("."):
                continue
            if (name.endswith(_GO) and not is_among_operands) or not tree.is_directory(path):
                files.append(path)
                continue
            holds_operands = is_among_operands or name in USUAL_NAMES
            if name in _OF_OTHERS or is_fixture(name, is_among_operands) or (name[0] == "_" and not holds_operands):
                continue
            if tree.is_link(path):
                target = tree.real_path(path)
                if not holds_operands or target in followed or target in upwards(tree.real_path(directory)):
                    continue
                followed.add(target)
            pending.append((path, holds_operands))
    return sorted(files, key=os.path.split)

"""Reads the files that are not manifests: configuration, baselines, overrides and install configs."""

from payload_lint.errors import LintError
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import Tree
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Problem
from payload_lint.util.wording import without_words_of


def read_settings(path: str, tree: Tree, several: bool = False) -> SourceFile:
    """Read a file of one document, or of `several`, under the limits for manifests. Raises LintError otherwise."""
    file = tree.read(path)
    if file.data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        raise LintError(f"{path}: the file is UTF-16; save it as UTF-8")
    if not file.problem:
        file = file.replace(decoded=decode(file.data))
    documents, problems = file.decoded
    if problems:
        first = problems[0]
        if b"pullSecret" in file.data:
            first = first._replace(message=without_words_of(file.layout().line(first.line).source, first.message))
        raise LintError(_describe(path, first))
    if len(documents) > 1 and not several:
        raise LintError(f"{path}: expected one document, found {len(documents)}")
    if documents and documents[0].repeated:
        raise LintError(f'{path}: the key "{documents[0].repeated[0][-1]}" appears twice')
    return file


def _describe(path: str, problem: Problem) -> str:
    if problem.kind == "lost":
        return f"{path}:{problem.line}: the rest of the file would be lost: {problem.message}"
    return f"{path}: {problem.message}" if problem.kind == "unread" else f"{path}:{problem.line}: {problem.message}"

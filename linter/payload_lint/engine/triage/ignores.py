"""Ignores in the config file and in comments."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from payload_lint.engine.locations import Diagnostic, Locator
from payload_lint.engine.running.registry import Rules, expand, split_code
from payload_lint.engine.running.unused_ignore import unused_ignore
from payload_lint.errors import LintError
from payload_lint.model.finding import Finding, file_of
from payload_lint.model.manifest.field import Field, Identity, Position
from payload_lint.read.files.globs import matches_path
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.positions import Layout
from payload_lint.util.grouping import grouped

_COMMENT = r"#\s*payload-lint:\s*ignore\b(?:\[((?:[^\[\]]|\[[^\]]*\])*)\])?"
_ANY_DOCUMENT = ("", -1)  # a finding about a whole file


class Ignore(NamedTuple):
    """One ignore of some `rules`, or of one `code` of a rule. `problem` says why one can never match.

    `scope` is the one object name, or the one file and document, that it can cover, if there is only one.
    """

    at: Field | Position
    text: str
    rules: set[str]
    covers: Callable[[Diagnostic], bool]
    code: str = ""
    problem: str = ""
    scope: object = None

    def hides(self, diagnostic: Diagnostic) -> bool:
        is_named = diagnostic.rule.name in self.rules and self.code in ("", *diagnostic.stored_codes)
        return is_named and self.covers(diagnostic)


def _ignore(at: Field | Position, text: str, covers: Callable[[Diagnostic], bool], rules: Rules, where: str) -> Ignore:
    name, code = split_code(text, rules, where)
    return Ignore(at, text, expand([name], rules, where), covers, code)


def configured_ignores(entries: Field, base: str, rules: Rules) -> Iterator[Ignore]:
    """The entries of the config's `ignore`. Every field is a glob, and one that is absent matches anything."""
    for entry in entries:
        covers = partial(_entry_covers, entry, base)
        ignore = _ignore(entry["rule"], entry["rule"].text, covers, rules, f"{entries.source.file.path}: {entry}")
        name = entry["name"].text
        if name and not re.search(r"[*?\[]", name):
            ignore = ignore._replace(scope=name)
        yield ignore


def _entry_covers(entry: Field, base: str, diagnostic: Diagnostic) -> bool:
    identity = diagnostic.location.identity
    for key in Identity._fields:
        if key in entry and not (identity and fnmatchcase(getattr(identity, key), entry[key].text)):
            return False
    return "path" not in entry or matches_path(diagnostic.location.file.path, base, entry["path"].text)


def inline_ignores(files: Iterable[SourceFile], locator: Locator, rules: Rules) -> Iterator[Ignore]:
    """A comment covers the object in whose document it stands; above a `---`, with no object, it covers the next."""
    marked = (file for file in files if b"payload-lint:" in file.data)
    for variants in grouped(marked, lambda file: file.path).values():
        documents: dict[tuple[int, str], dict[int, int]] = {}  # for each comment, the chunk in each variant
        for file in variants:
            for offset, comment, chunk in _comments(file, locator.layout(file)):
                documents.setdefault((offset, comment), {})[file.dialect.variant] = chunk
        for (offset, comment), chunks in documents.items():
            line, column, *_ = locator.layout(variants[0]).region(offset, offset)
            yield from _in_comment(comment, Position(variants[0], line, column), chunks, rules)


def _comments(file: SourceFile, layout: Layout) -> Iterator[tuple[int, str, int]]:
    """The comments that may be ignores, each with its offset and the chunk that it is for."""
    filled = [document.chunk for document in file.decoded.documents]
    for number in range(len(layout.chunks)):
        if layout.text.find("payload-lint:", *layout.span(number)) >= 0:
            next_filled = bisect_left(filled, number)
            chunk = filled[next_filled] if next_filled < len(filled) else number
            yield from ((offset, comment, chunk) for offset, comment in layout.comments(number))


def _in_comment(comment: str, at: Position, chunks: dict[int, int], rules: Rules) -> Iterator[Ignore]:
    match = re.search(_COMMENT, comment)
    if not match:
        return
    covers = partial(_document_covers, at.file, chunks)
    chunk, *others = set(chunks.values())
    scope = None if others else (at.file.path, chunk)
    for name in map(str.strip, (match[1] or "").split(",")):
        if not name:
            yield Ignore(at, name, set(), covers, problem="this ignore names no rule; write ignore[rule-name]")
            continue
        try:
            yield _ignore(at, name, covers, rules, "this ignore")._replace(scope=scope)
        except LintError as error:
            yield Ignore(at, name, set(), covers, problem=str(error))


def _document_covers(file: SourceFile, chunks: dict[int, int], diagnostic: Diagnostic) -> bool:
    at = diagnostic.finding.at
    if file_of(at).path != file.path or file_of(at).ref:
        return False
    return isinstance(at, Position) or at.source.chunk == chunks.get(at.source.file.dialect.variant)


def apply_ignores(
    findings: list[Diagnostic], ignores: list[Ignore], ran: set[str]
) -> tuple[list[Diagnostic], list[Finding]]:
    """The findings that no ignore covers; and one for each ignore that covers none, though its rules `ran`."""
    hidden: set[int] = set()
    unused = []
    in_scope: dict[object, list[int]] = {}
    for number, diagnostic in enumerate(findings):
        at, identity = diagnostic.finding.at, diagnostic.location.identity
        document = (file_of(at).path, at.source.chunk) if isinstance(at, Field) else _ANY_DOCUMENT
        for scope in {None, identity and identity.name, document}:
            in_scope.setdefault(scope, []).append(number)
    for ignore in ignores:
        candidates = in_scope.get(ignore.scope, [])
        if isinstance(ignore.at, Position):
            candidates = candidates + in_scope.get(_ANY_DOCUMENT, [])
        covered = {number for number in candidates if ignore.hides(findings[number])}
        hidden |= covered
        if not covered and ignore.rules - {unused_ignore.name} <= ran:
            message = ignore.problem or f'the ignore of "{ignore.text}" matches no finding'
            code = "unknown-rule" if ignore.problem else "no-match"
            unused.append(
                Finding(ignore.at, message, code=code, remedy="correct or remove it", fingerprint=ignore.text)
            )
    return [diagnostic for number, diagnostic in enumerate(findings) if number not in hidden], unused

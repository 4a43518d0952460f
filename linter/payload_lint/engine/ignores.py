"""Ignores in the config file and in comments."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from payload_lint.engine.finding import Finding
from payload_lint.engine.locations import Diagnostic, Locator, file_of
from payload_lint.engine.registry import expand, split_code
from payload_lint.engine.unused_ignore import unused_ignore
from payload_lint.errors import LintError
from payload_lint.model.manifest.field import Field, Identity, Position
from payload_lint.read.files.globs import matches_path
from payload_lint.read.files.source import SourceFile

_COMMENT = re.compile(r"#\s*payload-lint:\s*ignore\b(?:\[((?:[^\[\]]|\[[^\]]*\])*)\])?")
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
        return (
            diagnostic.rule.name in self.rules
            and self.code in ("", diagnostic.finding.code)
            and self.covers(diagnostic)
        )


def _ignore(at: Field | Position, text: str, covers: Callable[[Diagnostic], bool], where: str) -> Ignore:
    name, code = split_code(text, where)
    return Ignore(at, text, expand([name], where), covers, code)


def configured_ignores(entries: Field, base: str) -> Iterator[Ignore]:
    """The entries of the config's `ignore`. Every field is a glob, and one that is absent matches anything."""
    for entry in entries:

        def covers(diagnostic: Diagnostic, entry: Field = entry) -> bool:
            identity = diagnostic.location.identity
            wanted = [(key, entry[key].text) for key in Identity._fields if key in entry]
            return all(identity and fnmatchcase(getattr(identity, key), glob) for key, glob in wanted) and (
                "path" not in entry or matches_path(diagnostic.location.file.path, base, entry["path"].text)
            )

        ignore = _ignore(entry["rule"], entry["rule"].text, covers, f"{entries.source.file.path}: {entry}")
        name = entry["name"].text
        yield ignore._replace(scope=name) if name and not re.search(r"[*?\[]", name) else ignore


def inline_ignores(files: Iterable[SourceFile], locator: Locator) -> Iterator[Ignore]:
    """A comment covers the object in whose document it stands; above a `---`, with no object, it covers the next."""
    for file in files:
        if b"payload-lint:" not in file.data:
            continue
        layout = locator.layout(file)
        filled = [document.chunk for document in file.decoded.documents]
        for number, (start, end, *_) in enumerate(layout.chunks):
            if file.data.find(b"payload-lint:", start, end) < 0:
                continue
            chunk = next(iter(filled[(later := bisect_left(filled, number)) : later + 1]), number)

            def covers(diagnostic: Diagnostic, file: SourceFile = file, chunk: int = chunk) -> bool:
                at = diagnostic.finding.at
                return (
                    file_of(at).path == file.path
                    and not file_of(at).ref
                    and (isinstance(at, Position) or at.source.chunk == chunk)
                )

            for offset, comment in layout.comments(number):
                if match := _COMMENT.search(comment):
                    position = Position(file, *layout.region(offset, offset)[:2])
                    for name in map(str.strip, (match[1] or "").split(",")):
                        try:
                            yield _ignore(position, name, covers, "this ignore")._replace(scope=(file.path, chunk))
                        except LintError as error:
                            problem = str(error) if name else "this ignore names no rule; write ignore[rule-name]"
                            yield Ignore(position, name, set(), covers, problem=problem)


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
        candidates = in_scope.get(ignore.scope, []) + (
            in_scope.get(_ANY_DOCUMENT, []) if isinstance(ignore.at, Position) else []
        )
        covered = {number for number in candidates if ignore.hides(findings[number])}
        hidden |= covered
        if not covered and ignore.rules - {unused_ignore.name} <= ran:
            message = ignore.problem or f'the ignore of "{ignore.text}" matches no finding'
            code = "unknown-rule" if ignore.problem else "no-match"
            unused.append(
                Finding(ignore.at, message, code=code, remedy="correct or remove it", fingerprint=ignore.text)
            )
    return [diagnostic for number, diagnostic in enumerate(findings) if number not in hidden], unused

"""Findings as the protocol's diagnostics, and their fixes as its code actions."""

import difflib
from collections.abc import Iterator

from lsprotocol import types as lsp

from payload_lint.commands.server.places import Places
from payload_lint.engine.fixes.passes import Fixed
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.engine.triage.merging import unmerged
from payload_lint.report.common import consequences

SOURCE = "payload-lint"
START = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
_LEVELS = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}


def located(result: Result, places: Places) -> Iterator[tuple[str, lsp.Diagnostic, Diagnostic]]:
    """Each object's finding with its file's address. One about a commit's file is shown where the component starts."""
    for diagnostic in unmerged(result.findings):
        own, *others = (places.location(place) for place in (diagnostic.location, *diagnostic.related))
        own = (
            own
            or next(filter(None, others), None)
            or lsp.Location(places.uri(result.target.inputs.all_files[0].path), START)
        )
        related = [
            lsp.DiagnosticRelatedInformation(at, place.label)
            for at, place in zip(others, diagnostic.related, strict=True)
            if at
        ]
        lines = [f"{heading}: {text}" for heading, text in consequences(diagnostic, result)]
        if diagnostic.finding.remedy:
            lines.append(f"fix: {diagnostic.finding.remedy}")
        message = "\n".join([diagnostic.finding.message, *lines])
        yield (
            own.uri,
            lsp.Diagnostic(
                own.range,
                message,
                _LEVELS[diagnostic.severity],
                diagnostic.qualified_code,
                source=SOURCE,
                related_information=related,
            ),
            diagnostic,
        )


def code_action(diagnostic: Diagnostic, shown: lsp.Diagnostic, fixed: Fixed, places: Places) -> lsp.CodeAction:
    """An unsafe fix says so in its title, and is never the preferred one."""
    risk = diagnostic.finding.fix.risk if diagnostic.finding.fix else ""
    title = diagnostic.finding.remedy or f"fix {diagnostic.rule.name}"
    changes: list[lsp.TextDocumentEdit | lsp.CreateFile | lsp.RenameFile | lsp.DeleteFile] = []
    for path, after in fixed.after.items():
        uri, before = places.uri(path), fixed.before[path]
        if before is None:
            changes.append(lsp.CreateFile(uri))
        document = lsp.OptionalVersionedTextDocumentIdentifier(uri, places.version(uri))
        changes.append(lsp.TextDocumentEdit(document, list(_edits(before or b"", after, places))))
    return lsp.CodeAction(
        f"Unsafe: {title} ({risk})" if risk else title[0].upper() + title[1:],
        lsp.CodeActionKind.QuickFix,
        [shown],
        is_preferred=not risk,
        edit=lsp.WorkspaceEdit(document_changes=changes),
    )


def _edits(before: bytes, after: bytes, places: Places) -> Iterator[lsp.TextEdit]:
    old, new = (
        [line.decode("utf-8-sig", errors="replace") for line in data.splitlines(True)] for data in (before, after)
    )

    def start_of(line: int) -> lsp.Position:
        unended = line == len(old) > 0 and not old[-1].endswith(("\n", "\r"))
        return lsp.Position(line - 1, places.width(old[-1])) if unended else lsp.Position(line, 0)

    for verb, first, last, start, end in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if verb != "equal":
            yield lsp.TextEdit(lsp.Range(start_of(first), start_of(last)), "".join(new[start:end]))

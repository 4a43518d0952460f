"""The server itself: what it does on each message."""

import asyncio
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from payload_lint.commands.server import assistance
from payload_lint.commands.server.diagnostics import SOURCE, START, code_action, located
from payload_lint.commands.server.places import Places
from payload_lint.commands.server.projects import Project, examine, root_of, settings
from payload_lint.commands.server.transport import Protocol, with_our_lines
from payload_lint.config.file import nearest_config
from payload_lint.engine.fixes.fixer import fix_one
from payload_lint.engine.result import Result
from payload_lint.errors import LintError
from payload_lint.read.files.tree import DISK, Unsaved
from payload_lint.read.yaml.decoded_files import DecodedFiles
from payload_lint.report.closing import given_up
from payload_lint.version import __version__

_SETTLE_SECONDS = 0.005  # lets the edits that came in during a run be taken together
_POLL_SECONDS = 1.0  # not every editor watches files for a server, so it looks for itself


class Server(LanguageServer):
    """Keeps a Project for each root that has an open file."""

    def __init__(self) -> None:
        super().__init__(SOURCE, __version__, protocol_cls=Protocol)
        self.decoded_files = DecodedFiles()
        self._projects: dict[str, Project] = {}
        self._published: dict[str, dict[str, list[lsp.Diagnostic]]] = {}  # by root, and then by file
        self._changed: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def opened(self) -> dict[str, TextDocument]:
        documents = self.workspace.text_documents.values()
        return {path: document for document in documents if (path := _path(document.uri))}

    @property
    def unsaved(self) -> dict[str, bytes]:
        return {path: document.source.encode(errors="replace") for path, document in self.opened.items()}

    def root(self, path: str) -> str:
        uris = [self.workspace.root_uri, *(folder.uri for folder in self.workspace.folders.values())]
        return root_of(path, [folder for uri in uris if uri and (folder := _path(uri))])

    def places(self, root: str) -> Places:
        return Places(root, self.workspace.position_codec, self.opened)

    def changed(self, *uris: str) -> None:
        self._changed.update(self.root(path) for uri in uris if (path := _path(uri)))
        self._schedule(_SETTLE_SECONDS)

    def _schedule(self, delay: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(delay, self.refresh)

    def refresh(self) -> None:
        """Lint what has changed, in the editor or on disk, and forget the roots that have no open file."""
        self._schedule(_POLL_SECONDS)
        roots, changed, self._changed = {self.root(path) for path in self.opened}, self._changed, set()
        for root in self._projects.keys() - roots:
            self._publish(Project(root))
            del self._projects[root], self._published[root]
        for root in sorted(roots):
            before = self._projects.get(root)
            if not before or root in changed or before.is_stale:
                self._projects[root] = examine(root, self.unsaved, self.decoded_files, before)
                self.decoded_files.end_run()
                self._publish(self._projects[root])
                self._remark(self._projects[root], before)
                asyncio.get_running_loop().call_later(_SETTLE_SECONDS, gc.collect)

    def _publish(self, project: Project) -> None:
        """Open files that ship always get an answer, and other files when their findings change."""
        places, before = self.places(project.root), self._published.get(project.root, {})
        by_file: dict[str, list[lsp.Diagnostic]] = {}
        shipped = set()
        if project.result:
            for uri, diagnostic, _ in located(project.result, places):
                by_file.setdefault(uri, []).append(diagnostic)
            shipped = {places.path(file) for file in project.result.target.inputs.all_files}
        if project.error:
            config = nearest_config(project.root, Unsaved(DISK, self.unsaved))
            if config:
                by_file[places.uri(config)] = [
                    lsp.Diagnostic(START, project.error, lsp.DiagnosticSeverity.Error, source=SOURCE)
                ]
        answered = {document.uri for path, document in self.opened.items() if path in shipped}
        for uri in sorted({*before, *by_file, *answered}):
            if uri in answered or before.get(uri) != by_file.get(uri):
                self.text_document_publish_diagnostics(
                    lsp.PublishDiagnosticsParams(uri, by_file.get(uri, []), places.version(uri))
                )
        self._published[project.root] = by_file

    def _remark(self, project: Project, before: Project | None) -> None:
        """What has no place in a file is said once. A run that could not be done, in full, is shown to the user."""
        said = set(_remarks(before)) if before else set()
        for level, text in (remark for remark in _remarks(project) if remark not in said):
            self.window_log_message(lsp.LogMessageParams(level, text))
            if level == lsp.MessageType.Error and not self._published[project.root]:
                self.window_show_message(lsp.ShowMessageParams(level, f"{SOURCE}: {text}"))

    def about(self, uri: str) -> tuple[Result, Places, str] | None:
        """The findings on the component that ships a file, as of the last edit; its places; and the file's path."""
        if self._changed:
            self.refresh()
        path = _path(uri)
        project = self._projects.get(self.root(path)) if path else None
        if not (path and project and project.result):
            return None
        places = self.places(project.root)
        os.chdir(project.root)
        ships = any(places.path(file) == path for file in project.result.target.inputs.all_files)
        return (project.result, places, path) if ships else None


def _remarks(project: Project) -> Iterator[tuple[lsp.MessageType, str]]:
    if project.error:
        yield lsp.MessageType.Error, project.error
    if result := project.result:
        yield from (
            (lsp.MessageType.Error, f'the rule "{name}" crashed: {why}') for name, why in result.crashes.items()
        )
        yield from ((lsp.MessageType.Warning, f"given up: {what}") for what in given_up(result))
        yield from ((lsp.MessageType.Info, notice) for notice in result.target.notices)


def _path(uri: str) -> str | None:
    path = to_fs_path(uri)
    return os.path.realpath(path) if path else None


def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    with_our_lines(ls.workspace, params.text_document.uri)
    ls.changed(params.text_document.uri)


def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    if not (about := ls.about(params.text_document.uri)):
        return None
    result, places, path = about
    return assistance.hover(
        result.target.payload, places.manifests_at(result.target.payload, path, params.position.line)
    )


def _definition(ls: Server, params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    if not (about := ls.about(params.text_document.uri)):
        return None
    (result, places, path), line = about, params.position.line
    return assistance.providers(
        result.target.payload, places.manifests_at(result.target.payload, path, line), line, places
    )


def _completion(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
    if not (about := ls.about(params.text_document.uri)):
        return None
    (result, places, path), (line, units) = about, (params.position.line, params.position.character)
    if all(places.path(file) != path for file in result.target.inputs.files):  # a bundle has no use for the CVO's keys
        return None
    lines = [text.decode(errors="replace") for text in ls.unsaved.get(path, b"").splitlines()] + [""] * (line + 1)
    typed = next(
        lines[line][:end] for end in range(len(lines[line]), -1, -1) if places.width(lines[line][:end]) <= units
    )
    return assistance.completions(result.target.payload, lines[:line], typed, places)


def _code_actions(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    if not (about := ls.about(params.text_document.uri)):
        return []
    (result, places, path), actions, tree = about, [], Unsaved(DISK, ls.unsaved)
    for uri, shown, diagnostic in located(result, places):
        if uri == places.uri(path) and params.range.start.line <= shown.range.start.line <= params.range.end.line:
            with suppress(LintError):
                if fixed := fix_one(settings(tree, ls.decoded_files), tree, result, diagnostic):
                    actions.append(code_action(diagnostic, shown, fixed, places))
    return actions


def serve() -> None:
    server = Server()
    for method in (
        lsp.TEXT_DOCUMENT_DID_CHANGE,
        lsp.TEXT_DOCUMENT_DID_SAVE,
        lsp.TEXT_DOCUMENT_DID_CLOSE,
    ):
        server.feature(method)(lambda params: server.changed(params.text_document.uri))
    server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)(
        lambda params: server.changed(*(c.uri for c in params.changes))
    )
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["/", "+", ",", " "]))(
        _completion
    )
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))(_code_actions)
    gc.freeze()  # the program turns collection off; the server collects between runs, and need not look at modules
    server.start_io(stdout=open(os.dup(sys.stdout.fileno()), "wb"))  # noqa: SIM115 (pygls closes it)

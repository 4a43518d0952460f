"""The language server, end to end."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from bundles import CSV_FILE, csv, manager, write_bundle
from helpers import CAPABILITY, DELETE, FEATURE_GATE, FEATURE_SET, HOSTED, INCLUDE, NS, PROGRAM, STANDALONE, write


def manifest(kind, name, *notes, namespace=NS):
    lines = [f'{INCLUDE}{STANDALONE}: "true"', *notes]
    head = f"apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n" + f"  namespace: {namespace}\n" * (
        kind != "Namespace"
    )
    return head + "  annotations:\n" + "".join(f"    {line}\n" for line in lines)


SPACE, GATED = manifest("Namespace", NS), manifest("Namespace", NS, f"{CAPABILITY}: Console")
ACCOUNT = manifest("ServiceAccount", "lamp")
FIRST, SECOND = "manifests/0 é.yaml", "manifests/1.yaml"


class Editor:
    """The part of an editor that the tests need."""

    def __init__(self, client):
        self.client, self.version = client, 0

    def uri(self, path):
        return Path(path).resolve().as_uri()

    def open(self, path):
        self.client.text_document_did_open(
            lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(self.uri(path), "yaml", 0, Path(path).read_text()))
        )

    def type(self, path, text):
        self.version += 1
        document = lsp.VersionedTextDocumentIdentifier(self.version, self.uri(path))
        self.client.text_document_did_change(
            lsp.DidChangeTextDocumentParams(document, [lsp.TextDocumentContentChangeWholeDocument(text)])
        )

    def at(self, path, line, character=0):
        return lsp.TextDocumentIdentifier(self.uri(path)), lsp.Position(line, character)

    async def sees(self, path, *codes):
        """Wait until a file has these diagnostics."""
        for _ in range(1500):
            found = self.client.diagnostics.get(self.uri(path))
            if found is not None and [diagnostic.code for diagnostic in found] == list(codes):
                return found
            await asyncio.sleep(0.02)
        raise AssertionError(f"{path} has {found}")

    async def actions(self, path, line):
        document, position = self.at(path, line)
        return await self.client.text_document_code_action_async(
            lsp.CodeActionParams(document, lsp.Range(position, position), lsp.CodeActionContext([]))
        )


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[*PROGRAM, "server", "--no-cache"]))
async def client(lsp_client: LanguageClient):
    write(".", {FIRST: SPACE, SECOND: ACCOUNT, ".github/ci.yaml": "on: [", ".git/HEAD": "ref: refs/heads/main"})
    await lsp_client.initialize_session(
        lsp.InitializeParams(client_capabilities("neovim"), root_uri=Path.cwd().as_uri())
    )
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client):
    return Editor(client)


def applied(text, edits):
    lines = text.splitlines(keepends=True)
    for edit in reversed(edits):
        lines[edit.range.start.line : edit.range.end.line] = [edit.new_text]
    return "".join(lines)


async def test_unsaved_text_breaks_a_file_that_is_not_open(editor):
    editor.open(FIRST)
    await editor.sees(FIRST)
    editor.type(FIRST, GATED)
    (found,) = await editor.sees(SECOND, "missing-capability[namespace]")
    (related,) = found.related_information
    assert (related.location.uri, related.location.range.start) == (editor.uri(FIRST), lsp.Position(6, 4))
    assert found.severity == lsp.DiagnosticSeverity.Error and "baselineCapabilitySet" in found.message
    editor.client.text_document_did_close(lsp.DidCloseTextDocumentParams(editor.at(FIRST, 0)[0]))
    await editor.sees(SECOND)


async def test_a_bundle_in_a_catalog_is_checked_with_its_operator_alone(editor):
    write_bundle("operators/lamp/1.0.0", csv("1.0.0"))
    write_bundle("operators/lamp/1.1.0", csv("1.1.0", replaces="lamp.v1.0.0"))
    write_bundle("operators/other/1.0.0", csv("1.0.0", [manager(replicas="x")]))
    write(".", {"operators/lamp/ci.yaml": "reviewers: []\n", "operators/other/ci.yaml": "reviewers: []\n"})
    path = f"operators/lamp/1.1.0/{CSV_FILE}"
    editor.open(path)
    await editor.sees(path)
    editor.type(path, json.dumps(csv("1.1.0", [manager(app="lantern")], replaces="lamp.v1.0.0")))
    await editor.sees(path, "immutable-field[changed]")
    assert editor.uri(f"operators/other/1.0.0/{CSV_FILE}") not in editor.client.diagnostics


async def test_quick_fixes_safe_and_unsafe(editor):
    editor.open(SECOND)
    editor.type(SECOND, text := ACCOUNT.replace('"true"', "true"))
    (safe,) = await editor.actions(SECOND, 6)
    assert safe.is_preferred and applied(text, safe.edit.document_changes[0].edits) == ACCOUNT
    editor.type(SECOND, text := ACCOUNT + f"    {DELETE}: yes\n")
    (unsafe,) = await editor.actions(SECOND, 7)
    assert unsafe.title.startswith("Unsafe: ") and "will delete" in unsafe.title and not unsafe.is_preferred
    assert Path(SECOND).read_text() == ACCOUNT


async def test_hover_and_definition(editor):
    editor.open(SECOND)
    editor.type(SECOND, ACCOUNT + "---\n" + manifest("ConfigMap", "a", f"{CAPABILITY}: Console"))
    hovers = [
        await editor.client.text_document_hover_async(lsp.HoverParams(*editor.at(SECOND, line))) for line in (1, 9)
    ]
    assert "every standalone cluster" in hovers[0].contents.value and "capability Console" in hovers[1].contents.value
    (place,) = await editor.client.text_document_definition_async(lsp.DefinitionParams(*editor.at(SECOND, 4, 15)))
    assert (place.uri, place.range.start.line) == (editor.uri(FIRST), 3)


@pytest.mark.parametrize(
    ("typed", "label", "start"),
    [
        ("    capab", CAPABILITY, 4),
        ("    include.release.openshift.io/", INCLUDE + HOSTED, 4),
        (f"    {CAPABILITY}: Insights+Co", "Console", 43),
        (f'    {FEATURE_SET}: "', "TechPreviewNoUpgrade", 39),
        (f"    {FEATURE_GATE}: -", "ClusterAPIMachineManagement", 40),
        ("data: cap", None, None),
    ],
)
async def test_completion_in_half_typed_text(editor, typed, label, start):
    editor.open(SECOND)
    editor.type(SECOND, ACCOUNT + typed)
    items = await editor.client.text_document_completion_async(lsp.CompletionParams(*editor.at(SECOND, 7, len(typed))))
    starts = {item.label: item.text_edit.range.start.character for item in items}
    assert starts.get(label) == start and bool(starts) == bool(label)


async def test_it_follows_the_disk_and_the_config(editor):
    editor.open(SECOND)
    await editor.sees(SECOND)
    write(".", {FIRST: GATED})
    await editor.sees(SECOND, "missing-capability[namespace]")
    write(".", {".payload-lint.yaml": "rulez: {}"})
    (problem,) = await editor.sees(".payload-lint.yaml", None)
    assert 'did you mean "rules"' in problem.message
    write(".", {".payload-lint.yaml": "rules: {needs: 'off'}"})
    await editor.sees(".payload-lint.yaml")
    await editor.sees(SECOND)


async def test_it_is_quiet_on_yaml_that_does_not_ship(editor):
    editor.open(".github/ci.yaml")
    assert await editor.client.text_document_hover_async(lsp.HoverParams(*editor.at(".github/ci.yaml", 0))) is None
    assert not any(editor.client.diagnostics.values()) and not editor.client.messages


async def test_it_survives_every_prefix_of_a_manifest(editor):
    editor.open(FIRST)
    for end in range(0, len(GATED), 7):
        editor.type(FIRST, GATED[:end] + "😀")
        await editor.client.text_document_hover_async(lsp.HoverParams(*editor.at(FIRST, 3)))
    editor.type(FIRST, SPACE)
    await editor.sees(FIRST)
    assert not editor.client.messages


async def test_columns_are_counted_as_the_editor_does(editor):
    editor.open(SECOND)
    editor.type(SECOND, ACCOUNT + "secrets: [{name: 😀, nme: a}]\n")
    (found,) = await editor.sees(SECOND, "unknown-field[dropped]")
    assert found.range.start.character in (21, 23)  # in UTF-16 or UTF-8, and not in characters


def test_without_pygls():
    program = "import sys; sys.modules['pygls'] = None; from payload_lint.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "server"], capture_output=True, text=True)
    assert done.returncode == 2 and "pip install" in done.stderr


async def test_only_line_feeds_and_returns_end_a_line(editor):
    write(".", {SECOND: ACCOUNT + '    note: "a\u2028b"\n' + f"    {CAPABILITY}: Consol\n"})
    editor.open(SECOND)
    await editor.sees(SECOND, "invalid-annotation[misspelt-name]")
    change = lsp.TextDocumentContentChangePartial(lsp.Range(lsp.Position(8, 0), lsp.Position(9, 0)), "")
    document = lsp.VersionedTextDocumentIdentifier(1, editor.uri(SECOND))
    editor.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
    await editor.sees(SECOND)


async def test_a_mended_baseline_is_noticed(editor):
    write(".", {".payload-lint.yaml": "baseline: hack/known.json", "hack/known.json": "{"})
    editor.open(SECOND)
    await editor.sees(".payload-lint.yaml", None)
    write(".", {"hack/known.json": '{"version": 2, "findings": []}'})
    await editor.sees(".payload-lint.yaml")


def test_every_request_gets_a_reply_and_the_exit_is_clean():
    messages = [
        {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}},
        {"id": 2, "method": "textDocument/hover", "params": {}},
        {"id": 3, "method": "shutdown"},
        {"id": 4, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0"} | message) for message in messages]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    done = subprocess.run([*PROGRAM, "server"], input=sent.encode(), capture_output=True, timeout=60)
    assert sorted(re.findall(rb'"id": (\d)', done.stdout)) == [b"1", b"2", b"3", b"4"]
    assert done.returncode == 0 and b"ValueError" not in done.stderr


@pytest.mark.parametrize(("mark", "column"), [("", 0), ("\ufeff", 3)])  # this client counts in UTF-8
async def test_a_byte_order_mark_takes_up_columns(editor, mark, column):
    editor.open(SECOND)
    editor.type(SECOND, mark + ACCOUNT.replace("apiVersion: v1", "apiVersion: v2"))
    (found,) = await editor.sees(SECOND, "unserved-api[unknown]")
    assert found.range == lsp.Range(lsp.Position(0, column), lsp.Position(0, column + len("apiVersion: v2")))

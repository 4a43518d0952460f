"""Between our files, lines and key paths, and the protocol's addresses and ranges."""

import os
from pathlib import Path

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec, TextDocument

from payload_lint.engine.locations import Location
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.positions import Region


class Places:
    """For the files of one root. Editors may count columns in UTF-16, and may reach a file through a link."""

    def __init__(self, root: str, codec: PositionCodec, opened: dict[str, TextDocument]) -> None:
        self._root, self._codec, self._open = root, codec, opened
        self._lines: dict[SourceFile, list[str]] = {}

    def path(self, file: SourceFile) -> str:
        return os.path.realpath(os.path.join(self._root, file.path))

    def uri(self, path: str) -> str:
        real = os.path.realpath(os.path.join(self._root, path))
        return self._open[real].uri if real in self._open else Path(real).as_uri()

    def version(self, uri: str) -> int | None:
        return next((document.version for document in self._open.values() if document.uri == uri), None)

    def location(self, place: Location) -> lsp.Location | None:
        """None for what only the index or a commit has."""
        if place.region is None or place.file.ref:
            return None
        return lsp.Location(self.uri(place.file.path), self.range(place.file, place.region))

    def range(self, file: SourceFile, region: Region) -> lsp.Range:
        if file not in self._lines:
            self._lines[file] = [line.decode("utf-8-sig", errors="replace") for line in file.data.splitlines()]
        text = "".join(self._lines[file][region.line - 1 : region.line])
        document = self._open.get(self.path(file))
        # Our columns leave a byte-order mark out, and an editor that has it in its text counts it.
        mark = "\ufeff" if region.line == 1 and document and document.source.startswith("\ufeff") else ""
        start, end = (self.width(mark + text[: column - 1]) for column in (region.column, region.end_column))
        return lsp.Range(lsp.Position(region.line - 1, start), lsp.Position(region.line - 1, end))

    def width(self, text: str) -> int:
        return int(self._codec.client_num_units(text))

    def manifests_at(self, payload: Payload, path: str, line: int) -> list[Manifest]:
        """The object around a line, which counts from 0. A template has one for each profile."""
        manifests = []
        for file in (file for file in payload.files if self.path(file) == path):
            chunk = sum(chunk.line <= line + 1 for chunk in file.layout().chunks) - 1
            manifests += [
                manifest for manifest in payload.manifests if manifest.file is file and manifest.chunk == chunk
            ]
        return manifests

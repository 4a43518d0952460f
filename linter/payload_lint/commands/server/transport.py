"""Where pygls departs from the protocol."""

import io
from collections.abc import Sequence
from typing import Any

from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol
from pygls.workspace import TextDocument, Workspace


class Document(TextDocument):
    """Only a line feed or a carriage return ends a line."""

    @property
    def lines(self) -> Sequence[str]:
        return io.StringIO(self.source, newline="").readlines()


class Protocol(LanguageServerProtocol):
    """Every request gets a reply, even one that is malformed or comes after `shutdown`."""

    def structure_message(self, data: dict[str, Any]) -> Any:
        is_request = {"jsonrpc", "id", "method"} <= data.keys()
        if is_request and self._shutdown:
            self._send_response(data["id"], error=JsonRpcInvalidRequest().to_response_error())
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if is_request and not self._shutdown:
                self._send_response(data["id"], error=error.to_response_error())
            raise


def with_our_lines(workspace: Workspace, uri: str) -> None:
    """Make the document that has just been opened one of ours."""
    documents = workspace.text_documents
    for key, one in documents.items():
        if one.uri == uri:
            codec = workspace.position_codec
            documents[key] = Document(uri, one.source, one.version, one.language_id, position_codec=codec)

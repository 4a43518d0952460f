"""Findings as JSON values, for the way back from a worker and for the cache."""

from collections.abc import Sequence
from typing import Any

from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.rule import Rule
from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.finding import AddDocument, Finding, Fix, Move, Quote, Related, Remove, SetValue
from payload_lint.model.manifest.field import Document, Field, Identity, Position
from payload_lint.model.payload import Payload, earlier_payloads
from payload_lint.read.files.source import SourceFile
from payload_lint.read.templates.unknowns import UnknownValue
from payload_lint.read.yaml.positions import Region

_RECORDS = (
    AddDocument, Cluster, Condition, Diagnostic, Finding, Fix, Identity, Location, Move, Position, Quote, Region,
    Related, Remove, SetValue,
)  # fmt: skip
_COLLECTIONS = (list, tuple, frozenset)
_CONSTRUCTORS: dict[str, Any] = {record.__name__: record._make for record in _RECORDS}
_CONSTRUCTORS |= {collection.__name__: collection for collection in (*_COLLECTIONS, dict)}


class Unportable(Exception):
    """A value holds something that is not part of the payload, or that JSON cannot carry."""


class Codec:
    """For one run. Any value but a scalar is written as a list that starts with its type.

    Both ends already have the rules, the manifests and the files, so each of those is written as its number.
    """

    def __init__(self, payload: Payload, rules: Sequence[Rule]) -> None:
        documents: list[Document] = [override.at.source for override in payload.cvo.overrides or []]
        files: list[SourceFile] = []
        for release in (payload, *earlier_payloads(payload)):
            documents += [*release.manifests, *release.with_index]
            files += release.files
        self._shared: list[object] = [*rules, *documents, *files, *(document.file for document in documents)]
        self._numbers = {id(shared): number for number, shared in enumerate(self._shared)}

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (str, int, bool, float, UnknownValue):
            return value
        if id(value) in self._numbers:
            return ["shared", self._numbers[id(value)]]
        if kind in _RECORDS or kind in _COLLECTIONS:
            return [kind.__name__, *map(self.encode, value)]
        if kind is dict:
            return ["dict", *map(self.encode, value.items())]
        if kind is Field and value.source.at(*value.path).value == value.value:
            return ["field", self.encode(value.source), *value.path]
        if kind is Document and any(document.value is value.body for document in value.file.decoded.documents):
            return ["document", self.encode(value.file), value.chunk]
        raise Unportable

    def decode(self, encoded: Any) -> Any:
        if type(encoded) is not list:
            return encoded
        kind, *parts = map(self.decode, encoded)
        if kind == "shared":
            return self._shared[parts[0]]
        if kind == "field":
            source, *path = parts
            return source.at(*path)
        if kind == "document":
            file, chunk = parts
            document = next(document for document in file.decoded.documents if document.chunk == chunk)
            return Document(file, chunk, document.value, document.repeated)
        return _CONSTRUCTORS[kind](parts)

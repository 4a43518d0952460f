"""Findings as JSON, for the way back from a worker and for the cache. Files and manifests go by their position."""

import json
from typing import Any

from payload_lint.engine.finding import AddDocument, Finding, Fix, Move, Quote, Related, Remove, SetValue
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.field import Document, Field, Position
from payload_lint.model.payload import Payload, earlier_payloads
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.positions import Region

_RECORDS = (AddDocument, Cluster, Finding, Fix, Move, Position, Quote, Region, Related, Remove, SetValue)
_BUILDERS: dict[str, Any] = {kind.__name__: kind._make for kind in _RECORDS} | {
    "list": list,
    "tuple": tuple,
    "frozenset": frozenset,
}


class Unportable(Exception):
    """A value holds something that is not part of the payload, or that JSON cannot carry."""


class Codec:
    """For one payload. Any value but a scalar is written as a list that starts with its type."""

    def __init__(self, payload: Payload) -> None:
        both = [payload, *earlier_payloads(payload)]
        documents = [
            *(m for one in both for m in (*one.manifests, *one.with_index)),
            *(o.at.source for o in payload.cvo.overrides or []),
        ]
        files = [*(file for one in both for file in one.files), *(document.file for document in documents)]
        self._things: list[Any] = [*documents, *files]
        self._positions = {thing: position for position, thing in enumerate(self._things)}

    def dump(self, value: Any) -> bytes:
        return json.dumps(self._plain(value)).encode()

    def load(self, content: bytes) -> Any:
        return self._built(json.loads(content))

    def _plain(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (str, int, bool, float):
            return value
        if kind in (*_RECORDS, list, tuple, frozenset):
            return [kind.__name__, *map(self._plain, value)]
        if kind is dict:
            return ["dict", *map(self._plain, value.items())]
        if kind is Field and value.source.at(*value.path).value == value.value:
            return ["field", self._plain(value.source), *value.path]
        if isinstance(value, Document | SourceFile) and value in self._positions:
            return ["thing", self._positions[value]]
        if kind is Document and any(one.value is value.body for one in value.file.decoded.documents):
            return ["document", self._plain(value.file), value.chunk]
        raise Unportable

    def _built(self, plain: Any) -> Any:
        if type(plain) is not list:
            return plain
        kind, *parts = (self._built(part) for part in plain)
        match kind:
            case "thing":
                return self._things[parts[0]]
            case "field":
                return parts[0].at(*parts[1:])
            case "document":
                (found,) = (one for one in parts[0].decoded.documents if one.chunk == parts[1])
                return Document(parts[0], found.chunk, found.value, found.repeated)
            case "dict":
                return dict(parts)
        return _BUILDERS[kind](parts)

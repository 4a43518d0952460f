"""Builds plain dicts and lists from parser events, by the rules of Go's decoder."""

import math
from typing import Any, NamedTuple

from ruamel.yaml import events
from ruamel.yaml.error import MarkedYAMLError

from payload_lint.read.yaml.documents import MAX_ALIAS_BYTES, MAX_DEPTH, TOO_DEEP, TOO_MANY_ALIASES, KeyPath, Refusal
from payload_lint.read.yaml.events import NextEvent, parse
from payload_lint.read.yaml.scalars import key_text, resolve, resolve_tagged

_NO_KEY = object()  # the open mapping awaits a key
_ITEM = object()  # the open collection is a list
_MERGE = object()  # the key was `<<`
_MERGE_TAG = "tag:yaml.org,2002:merge"  # yq writes `!!merge <<`
_NODE_BYTES = 16  # what a node costs against the alias budget, besides its text
_MOST_RESOLVED = 100_000
_resolved: dict[str, Any] = {}  # unquoted scalars recur endlessly; this saves resolving them, and storing them, again


class Built(NamedTuple):
    """A chunk's first document. `dropped` is the line of any content after it, which the CVO never reads."""

    value: Any
    repeated: tuple[KeyPath, ...]
    dropped: int | None


class Builder:
    """Builds the chunks of one file, which share an alias budget."""

    def __init__(self, max_depth: int = MAX_DEPTH) -> None:
        self._max_depth = max_depth
        self._budget = MAX_ALIAS_BYTES

    def build(self, text: str) -> Built:
        if len(_resolved) > _MOST_RESOLVED:
            _resolved.clear()
        return parse(text, lambda next_event: self._stream(next_event, text))

    def _stream(self, next_event: NextEvent, text: str) -> Built:
        next_event()  # the stream starts
        if type(next_event()) is events.StreamEndEvent:
            return Built(None, (), None)
        repeated: list[KeyPath] = []
        value = self._document(next_event, text, repeated)
        return Built(value, tuple(dict.fromkeys(repeated)), _dropped_line(next_event))

    def _document(self, next_event: NextEvent, text: str, repeated: list[KeyPath]) -> Any:  # noqa: C901
        """The hot loop of the whole program: one flat loop, so depth costs no recursion."""
        scalar, mapping, sequence = events.ScalarEvent, events.MappingStartEvent, events.SequenceStartEvent
        plain, max_depth = _resolved, self._max_depth
        anchors: dict[str, Any] = {}
        merged: dict[int, set[str]] = {}  # by mapping, the keys that `<<` brought in
        stack: list[tuple[Any, Any, str | None]] = []
        into: Any = None
        key: Any = _NO_KEY
        value: Any
        event: Any = None
        try:
            while True:
                event = next_event()
                kind = type(event)
                if kind is scalar:
                    value = event.value
                    if event.implicit[0]:
                        try:
                            value = plain[value]
                        except KeyError:
                            value = plain[value] = _finite(resolve(value))
                    elif event.style == '"' and "/" in value and _escapes_slash(text, event):
                        raise ValueError('invalid YAML: "\\/" is not an escape')
                    elif event.ctag is not None:
                        value = _finite(resolve_tagged(value, event.tag))
                    if event.anchor is not None:
                        anchors[event.anchor] = value
                elif kind is mapping or kind is sequence:
                    if len(stack) == max_depth:
                        raise _refusal(TOO_DEEP, event, limit=True)
                    stack.append((into, key, event.anchor))
                    into, key = ({}, _NO_KEY) if kind is mapping else ([], _ITEM)
                    continue
                elif kind is events.AliasEvent:
                    value = self._expand(event, anchors, len(stack))
                else:
                    value = into
                    if merged:
                        merged.pop(id(value), None)
                    into, key, anchor = stack.pop()
                    if anchor is not None:
                        anchors[anchor] = value

                if into is None:
                    return value
                if key is _NO_KEY:
                    key = value if type(value) is str else key_text(value)
                    if key == "<<" and kind is scalar and (event.implicit[0] or event.tag == _MERGE_TAG):
                        key = _MERGE
                elif key is _ITEM:
                    into.append(value)
                elif key is _MERGE:
                    merged.setdefault(id(into), set()).update(_merge(into, value))
                    key = _NO_KEY
                else:
                    if key in into and key not in merged.get(id(into), ()):
                        repeated.append((*_path(stack), key))
                    into[key] = value
                    key = _NO_KEY
        except ValueError as error:
            if event is None:
                raise
            raise _refusal(str(error), event) from None

    def _expand(self, event: Any, anchors: dict[str, Any], depth: int) -> Any:
        if event.anchor not in anchors:
            raise _refusal(f'the anchor "{event.anchor}" is not defined earlier in this document', event)
        pending = [(anchors[event.anchor], depth)]
        while pending:
            node, level = pending.pop()
            if level > MAX_DEPTH:
                raise _refusal(TOO_DEEP, event, limit=True)
            self._budget -= _NODE_BYTES
            if isinstance(node, str):
                self._budget -= len(node)
            if self._budget < 0:
                raise _refusal(TOO_MANY_ALIASES, event, limit=True)
            if isinstance(node, dict):
                node = [*node, *node.values()]
            if isinstance(node, list):
                pending.extend((child, level + 1) for child in node)
        return anchors[event.anchor]


def _finite(value: Any) -> Any:
    if type(value) is float and not math.isfinite(value):
        raise ValueError("infinity and NaN have no JSON form")
    return value


def _escapes_slash(text: str, event: Any) -> bool:
    return "\\/" in text[event.start_mark.index : event.end_mark.index].replace("\\\\", "")


def _merge(into: dict[str, Any], value: Any) -> set[str]:
    """Apply `<<`: it overwrites the keys before it, and of several sources the first wins."""
    sources = value if isinstance(value, list) else [value]
    if not all(isinstance(source, dict) for source in sources):
        raise ValueError("<< needs a mapping or a list of mappings")
    for source in reversed(sources):
        into.update(source)
    return {key for source in sources for key in source}


def _path(stack: list[tuple[Any, Any, str | None]]) -> KeyPath:
    return tuple(len(into) if key is _ITEM else key if type(key) is str else "<<" for into, key, _ in stack[1:])


def _dropped_line(next_event: NextEvent) -> int | None:
    next_event()  # the document ends
    try:
        while type(event := next_event()) is not events.StreamEndEvent:
            if isinstance(event, events.NodeEvent) and getattr(event, "value", True):
                return int(event.start_mark.line) + 1
    except MarkedYAMLError as error:
        return int(error.problem_mark.line) + 1
    return None


def _refusal(message: str, event: Any, limit: bool = False) -> Refusal:
    return Refusal(message, event.start_mark.line + 1, event.start_mark.column + 1, "unread" if limit else "refused")

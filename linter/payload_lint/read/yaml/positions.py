"""Where keys and values stand in a file. Only documents with findings are parsed again for this."""

import re
from bisect import bisect_right
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from ruamel.yaml import events

from payload_lint.read.yaml.chunks import Chunk, split
from payload_lint.read.yaml.documents import MAX_DEPTH, Dialect, KeyPath, Refusal
from payload_lint.read.yaml.events import UNPRINTABLE, NextEvent, parse
from payload_lint.read.yaml.scalars import key_text, resolve
from payload_lint.read.yaml.template import variants_of

_WORD = re.compile(r"\w+")
_COMMENT = re.compile(r"#[^\r\n]*")
_JSON_ONLY = r"\\u[dD][89a-fA-F]..|\\[/]|[\x85\u2028\u2029]"  # the YAML parser would refuse or misread these
NodeKind = Literal["scalar", "mapping", "list", "alias"]
_COLLECTIONS: dict[type, NodeKind] = {events.MappingStartEvent: "mapping", events.SequenceStartEvent: "list"}
_LEAVES: dict[type, NodeKind] = {events.ScalarEvent: "scalar", events.AliasEvent: "alias"}


class Node:
    """A value's extent in the file's text. A mapping's `children` alternate between key and value."""

    __slots__ = ("_by_key", "anchor", "children", "end", "flow", "kind", "start", "style", "text")

    def __init__(self, kind: NodeKind, event: Any, offset: int) -> None:
        self.kind = kind
        self.start: int = offset + event.start_mark.index
        self.end: int = offset + event.end_mark.index
        self.anchor: str | None = event.anchor
        self.text: str = getattr(event, "value", "")
        self.style: str = getattr(event, "style", None) or ""
        self.flow = bool(getattr(event, "flow_style", False))
        self.children: list[Node] = []
        self._by_key: dict[str | None, list[tuple[Node | None, Node]]] | None = None

    def entries(self) -> list[tuple["Node", "Node"]]:
        """A mapping's keys and values."""
        return list(zip(self.children[::2], self.children[1::2], strict=True)) if self.kind == "mapping" else []

    def matches(self, step: str | int) -> list[tuple["Node | None", "Node"]]:
        """The key and value at one step of a path: several if the key is repeated, and no key for a list item."""
        if isinstance(step, int):
            return [(None, item) for item in self.children[step : step + 1]] if self.kind == "list" else []
        if self._by_key is None:
            self._by_key = {}
            for key, value in self.entries():
                self._by_key.setdefault(key.as_key(), []).append((key, value))
        return self._by_key.get(step, [])

    def as_key(self) -> str | None:
        try:
            return self.text if self.style else key_text(resolve(self.text))
        except ValueError:
            return None


class Region(NamedTuple):
    """A stretch of one line, and the line. Lines and columns count from 1, in characters; the end is exclusive."""

    line: int
    column: int
    end_column: int
    source: str


class Layout:
    """The text of a file, with the positions of everything in it."""

    def __init__(self, data: bytes, dialect: Dialect) -> None:
        """A template is parsed as it renders, and its positions are then led back to its own text."""
        self._dialect = dialect
        self.text = data.decode(errors="surrogateescape")
        self._trees: dict[int, Node | None] = {}
        self._rendering = None
        self._parsed = data
        variants = variants_of(data, dialect)
        if variants:
            self._rendering = variants[dialect.variant]
            self._parsed = self._rendering.output.encode(errors="surrogateescape")

    @property
    def is_template(self) -> bool:
        return self._rendering is not None

    @cached_property
    def chunks(self) -> list[Chunk]:
        chunks: list[Chunk] = []
        with suppress(Refusal):
            for chunk in split(self._parsed, self._dialect.comments_separate):
                if self._rendering:
                    chunk = chunk._replace(line=self._rendering.line_in_source(chunk.line))
                chunks.append(chunk)
        return chunks

    @cached_property
    def _line_starts(self) -> list[int]:
        lines = self.text.replace("\r\n", " \n").replace("\r", "\n").split("\n")[:-1]
        return [int(self.text.startswith("\ufeff")), *accumulate(len(line) + 1 for line in lines)]

    def span(self, number: int) -> tuple[int, int]:
        """Where a chunk starts and ends in `text`."""
        return self._in_text(*self._spans[number])

    def _in_text(self, start: int, end: int) -> tuple[int, int]:
        if not self._rendering:
            return start, end
        if start == end:
            return (self._rendering.end_in_source(end),) * 2
        return self._rendering.start_in_source(start), self._rendering.end_in_source(end)

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        bounds = [0, *(bound for chunk in self.chunks for bound in (chunk.start, chunk.end))]
        ends = list(accumulate(len(self._parsed[a:b].decode(errors="surrogateescape")) for a, b in pairwise(bounds)))
        return list(zip(ends[::2], ends[1::2], strict=True))

    def tree(self, number: int) -> Node | None:
        """The root of a chunk's document, if it can be parsed."""
        if number not in self._trees:
            self._trees[number] = self._parse(number) if number < len(self.chunks) else None
        return self._trees[number]

    def _parse(self, number: int) -> Node | None:
        chunk, offset = self.chunks[number], self._spans[number][0]
        text = self._parsed[chunk.start : chunk.end].decode(errors="surrogateescape")
        if chunk.json:
            text = re.sub(rf"(\\\\)|{_JSON_ONLY}", lambda match: match[1] or "x" * len(match[0]), text)
        root = _tree_of(text.removeprefix("\ufeff"), offset + text.startswith("\ufeff"))
        pending = [root] if root and self._rendering else []
        for node in pending:
            node.start, node.end = self._in_text(node.start, node.end)
            pending += node.children
        return root

    def find(self, number: int, path: KeyPath, earlier: bool = False) -> Region:
        """The region of the key at `path`, or of the nearest thing above it that the text has."""
        node = self.tree(number)
        if not node:
            return self.line(self.chunks[number].line if number < len(self.chunks) else 1)
        key, last = None, node
        for depth, step in enumerate(path, 1):
            matches = node.matches(step)
            if not matches:
                break
            is_target = depth == len(path)
            key, node = matches[0] if earlier and is_target else matches[-1]
            last = key or node
            if is_target and node.kind == "scalar":
                last = node
        start = (key or node).start
        if last.kind == "scalar":
            return self.region(start, last.end)
        return self.region(start, len(self.text))

    def _nodes_at(self, number: int, path: KeyPath) -> list[Node]:
        """The value at a key path; several if its last key is repeated."""
        root = self.tree(number)
        nodes = [root] if root else []
        for step in path:
            nodes = [value for node in nodes[-1:] for _, value in node.matches(step)]
        return nodes

    def are_repeats_alike(self, number: int, path: KeyPath) -> bool:
        """Whether each value of a repeated key is written in the same words."""
        return len({tuple(self.text[node.start : node.end].split()) for node in self._nodes_at(number, path)}) == 1

    def find_in_text(self, number: int, path: KeyPath, start: str) -> Region | None:
        """The word in which the `start` of a scalar's value ends.

        Quotes, escapes and folds in the file are passed over.
        """
        node = next(reversed(self._nodes_at(number, path)), None)
        if node is None or node.kind != "scalar":
            return None
        position = node.start - 1
        if node.style:
            position = self.text.find("\n", node.start) if node.style in "|>" else node.start
        for character in "".join(start.split()):
            position = self.text.find(character, position + 1, node.end)
            if position < 0:
                return None
        word = _WORD.match(self.text, position)
        return self.region(position, word.end() if word else position + 1)

    def comments(self, number: int) -> list[tuple[int, str]]:
        """The comments in a chunk, each with its offset in `text`."""
        done, end = self.span(number)
        root = self.tree(number)
        pending = [root] if root else []
        scalars: list[tuple[int, int]] = []
        while pending:
            node = pending.pop()
            pending += node.children
            if node.style in ("|", ">"):  # the header of a block scalar may carry a comment
                scalars.append((self.text.find("\n", node.start), node.end))
            elif node.kind == "scalar":
                scalars.append((node.start, node.end))
        comments = []
        for start, stop in [*sorted(scalars), (end, end)]:
            for match in _COMMENT.finditer(self.text, done, max(done, start)):
                comments.append((match.start(), match[0].rstrip()))
            done = max(done, stop)
        return comments

    def region(self, start: int, end: int) -> Region:
        """The part of a stretch of `text` that lies on its first line."""
        line = max(1, bisect_right(self._line_starts, start))
        whole, origin = self.line(line), self._line_starts[line - 1]
        column = max(1, start - origin + 1)
        return whole._replace(column=column, end_column=max(column + 1, min(end - origin + 1, whole.end_column)))

    def line(self, number: int, column: int = 1) -> Region:
        """A line from `column` to its end."""
        starts = self._line_starts
        number = min(number, len(starts))
        source = self.text[starts[number - 1] : starts[number] if number < len(starts) else None].rstrip("\r\n")
        return Region(number, column, max(len(source.rstrip()), column) + 1, source)


def _tree_of(text: str, offset: int) -> Node | None:
    text = re.sub(UNPRINTABLE, "x", text)  # the mask is as long as what it hides, so positions stay right
    try:
        return parse(text, lambda next_event: _tree(next_event, offset))
    except Refusal:
        return None


def _tree(next_event: NextEvent, offset: int) -> Node | None:
    stack: list[Node] = []
    while type(event := next_event()) is not events.StreamEndEvent:
        kind = type(event)
        if kind in _COLLECTIONS:
            if len(stack) > MAX_DEPTH:
                return None
            stack.append(Node(_COLLECTIONS[kind], event, offset))
            continue
        if kind in _LEAVES:
            node = Node(_LEAVES[kind], event, offset)
        elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
            node = stack.pop()
            # A block collection ends with its last child; the parser would add the comments and blank lines after it.
            node.end = offset + event.end_mark.index if node.flow else node.children[-1].end
        else:
            continue
        if not stack:
            return node
        stack[-1].children.append(node)
    return None

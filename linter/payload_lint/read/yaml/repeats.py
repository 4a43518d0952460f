"""Parses a schema that CRDs repeat only once.

CRDs are most of a payload, and nearly half of their text has occurred before: in another version or variant, or in
another field of the same Go type. So a repeated `properties` block is cut out and built by itself, and a merge key
(`<<: *name`) takes its place. That is valid only where a block mapping may start, so the parser itself confirms each
cut. If anything is out of the ordinary, the chunk is parsed whole instead.
"""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from payload_lint.read.yaml.builder import Builder, Built
from payload_lint.read.yaml.documents import MAX_DEPTH, Refusal
from payload_lint.read.yaml.events import as_text

_CRD = b"\nkind: CustomResourceDefinition\n"
_KEY = b" properties:\n"
_OPENING = re.compile(rb"\n( +)properties:\n(\1 +)[A-Za-z]")
_OTHER_BREAKS = "\r\x85\u2028\u2029"  # these end a line for the parser, and not for us
_START_BYTES = 1000  # blocks are looked up by their start, so one that is much shorter is not worth a cut
_MOST_ALIKE = 8  # of the blocks with one start, only the latest are compared


class _Unusual(Exception):
    """The parts may not add up to the whole."""


class _Block:
    """The lines that are indented under a key. Most never recur, so their end is found only when it is needed."""

    __slots__ = ("_indent", "_source", "_start", "_text")

    def __init__(self, opening: re.Match[bytes]) -> None:
        self._source, self._start, self._indent = opening.string, opening.start(2), len(opening[1])
        self._text: memoryview | None = None

    @property
    def text(self) -> memoryview:
        if self._text is None:
            after = _line_within(self._indent).search(self._source, self._start)
            self._text = memoryview(self._source)[self._start : after.start() + 1 if after else None]
        return self._text

    def is_at(self, opening: re.Match[bytes]) -> bool:
        """Whether the block under another key is this one, with no comment or the like to blur its end."""
        source, end = opening.string, opening.start(2) + len(self.text)
        if len(opening[1]) != self._indent or not source.startswith(self.text, opening.start(2)):
            return False
        after = _line_within(self._indent).match(source, end - 1)
        return end == len(source) or (after is not None and (after[1].isalpha() or after[1] == b"-"))


class Repeats:
    """The blocks that occur more than once in some files. What is built from them is shared, as an alias's value is."""

    def __init__(self, files: Iterable[bytes]) -> None:
        self._repeated: dict[int, deque[_Block]] = {}
        self._built: dict[tuple[_Block, int], dict[str, Any]] = {}
        seen: dict[int, deque[_Block]] = {}
        for data in files:
            for _, start, block in _blocks(data, seen, learn=True) if _CRD in data else ():
                if block not in (alike := self._repeated.setdefault(start, deque(maxlen=_MOST_ALIKE))):
                    alike.appendleft(block)

    def build(self, chunk: bytes) -> Built | None:
        """What a Builder makes of a chunk; or None, if it is better parsed whole."""
        if not self._repeated or _CRD not in chunk or b"%TAG" in chunk[: chunk.find(_KEY)]:
            return None
        try:
            return self._spliced(chunk, 0)
        except (_Unusual, Refusal, RecursionError):
            return None

    def value(self, block: _Block, depth: int) -> dict[str, Any]:
        """The mapping that a block holds, when it stands within `depth` collections."""
        if (block, depth) not in self._built:
            value = self._spliced(bytes(block.text), depth).value
            if type(value) is not dict:
                raise _Unusual
            self._built[block, depth] = value
        return self._built[block, depth]

    def _spliced(self, source: bytes, depth: int) -> Built:
        parts, done, tag = [], 0, os.urandom(8).hex()  # so that no alias in the file has the name of one of ours
        cuts: dict[str, _Block] = {}
        for opening, _, block in _blocks(source, self._repeated, learn=False):
            cuts[name := f"{tag}-{len(cuts)}"] = block
            parts += [source[done : opening.end(2)], f"<<: *{name}\n".encode()]
            done = opening.start(2) + len(block.text)
        text = as_text(b"".join([*parts, source[done:]]))
        if any(char in text for char in _OTHER_BREAKS) or not text.endswith("\n"):
            raise _Unusual
        splicer = _Splicer(self, cuts, depth)
        built = splicer.build(text)
        if splicer.unmet or built.repeated or built.dropped is not None:
            raise _Unusual
        return built


class _Splicer(Builder):
    """Builds a text with cuts in it. `unmet` are those that the parser has not yet read as an alias."""

    def __init__(self, repeats: Repeats, cuts: dict[str, _Block], depth: int) -> None:
        super().__init__(MAX_DEPTH - depth)
        self._repeats, self._cuts, self._depth = repeats, cuts, depth
        self.unmet = set(cuts)

    def _expand(self, event: Any, anchors: dict[str, Any], depth: int) -> Any:
        if event.anchor not in self._cuts:
            raise _Unusual  # its anchor may be in another part
        self.unmet.discard(event.anchor)
        return self._repeats.value(self._cuts[event.anchor], self._depth + depth - 1)


def _blocks(
    source: bytes, known: dict[int, deque[_Block]], learn: bool
) -> Iterator[tuple[re.Match[bytes], int, _Block]]:
    """The outermost blocks that are `known`, each with its place and the hash of its start.

    With `learn`, the others become known.
    """
    done = 0
    while (key := source.find(_KEY, done)) >= 0:
        done = key + len(_KEY)
        if opening := _OPENING.match(source, source.rfind(b"\n", 0, key)):
            start = hash(source[done : done + _START_BYTES])
            for block in known.get(start, ()):
                if block.is_at(opening):
                    yield opening, start, block
                    done += len(block.text)
                    break
            else:
                if learn:
                    known.setdefault(start, deque(maxlen=_MOST_ALIKE)).appendleft(_Block(opening))


@cache
def _line_within(indent: int) -> re.Pattern[bytes]:
    """Finds a line that is not blank, and is indented no further than this."""
    return re.compile(rb"\n {0,%d}+([^ \n])" % indent)

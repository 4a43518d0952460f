"""Narrows a large document down to the lines around one key, so that only those need to be parsed to place it."""

import re
from typing import NamedTuple

from payload_lint.read.yaml.documents import KeyPath

_SMALL = 4000  # characters, which are parsed as fast as they are narrowed
# What stands between an item's dash or an entry's key, and the block collection that it holds.
_OPENING = r"- +(?=\w)|[^\s:]+:(?:[ \t]*(?:#.*)?\r?\n)++ *(?=\w|- )"


class Block(NamedTuple):
    """Some lines, from the line break before them to the one that ends them. Their content is at column `indent`."""

    start: int
    end: int
    indent: int


class Outline:
    """What the indentation of a text shows. Flow style, quoted keys and anchors are left to the parser."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._parts: dict[Block, dict[str | int, Block]] = {}

    def entry_on(self, path: KeyPath, document: Block) -> tuple[Block, KeyPath] | None:
        """A mapping's entry that lies on a key path, and the rest of the path from its key."""
        found = None
        collection: Block | None = document
        for depth, step in enumerate(path):
            if collection is None or collection.end - collection.start < _SMALL:
                break
            part = self._parts_of(collection).get(step)
            if part is None:
                break
            if isinstance(step, str):
                found = part, path[depth:]
            collection = self._inside(part)
        return found

    def _parts_of(self, collection: Block) -> dict[str | int, Block]:
        """The items of a list by position, or the entries of a mapping by key."""
        if collection not in self._parts:
            start, end, indent = collection
            is_list = self._text.startswith("- ", start + 1 + indent)
            head = r"-(?=\s)" if is_list else r"(?![\s#]|-\s)(?:([^\s:]+):(?=\s))?"
            heads = list(re.compile(rf"\n[ -]{{{indent}}}{head}").finditer(self._text, start, end + 1))
            bounds = [*(head.start() for head in heads), end]
            self._parts[collection] = {
                number if is_list else head[1]: Block(bounds[number], bounds[number + 1], indent)
                for number, head in enumerate(heads)
            }
        return self._parts[collection]

    def _inside(self, part: Block) -> Block | None:
        opening = re.compile(_OPENING).match(self._text, part.start + 1 + part.indent, part.end)
        if not opening:
            return None
        start = self._text.rfind("\n", 0, opening.end())
        return Block(start, part.end, opening.end() - start - 1)

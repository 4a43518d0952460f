"""Text edits to one YAML or JSON document that leave everything else as it was written."""

import json
import re
from typing import Any

from payload_lint.read.yaml.documents import KeyPath
from payload_lint.read.yaml.positions import Layout, Node
from payload_lint.read.yaml.scalars import resolve

_PLAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9._/+-]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_NO_MORE_ON_LINE = re.compile(r"[ \t]*(,?)[ \t]*(#[^\r\n]*)?(?=\r?\n)")


class Unfixable(Exception):
    """The edit cannot be made safely. The message says why."""


class Editor:
    """Edits one document. Each method returns the whole new text of the file."""

    def __init__(self, layout: Layout, chunk: int) -> None:
        self._text = layout.text
        if not (root := layout.tree(chunk)):
            raise Unfixable("the document cannot be edited in place")
        self._root = root
        self._json = layout.chunks[chunk].json or (root.flow and any(k.style == '"' for k, _ in root.entries()))
        self._eol = "\r\n" if "\r\n" in self._text else "\n"

    def written(self, path: KeyPath) -> str:
        """A scalar as it is written."""
        value = self._existing(path)[2]
        return self._text[value.start : value.end] if value.anchor is None else value.text

    def set(self, path: KeyPath, value: Any) -> str:
        steps = self._follow(path)
        if len(steps) < len(path):
            return self._insert(steps, path[len(steps) :], self._scalar(value, '"'))
        node = steps[-1][2]
        if node.kind != "scalar" or node.style in ("|", ">"):
            raise Unfixable("the value is not a simple scalar")
        anchor = f"&{node.anchor} " if node.anchor else ""
        space = " " if node.start == node.end else ""
        return self._splice(
            node.start, node.end, space + anchor + self._scalar(value, node.style, node.start < node.end)
        )

    def rename(self, path: KeyPath, name: str) -> str:
        key = self._keyed(path)[1]
        return self._splice(key.start, key.end, self._scalar(name, key.style, plain=True))

    def remove(self, path: KeyPath) -> str:
        """Remove an entry of a mapping, and keep any comment that stood on its lines."""
        parent, key, value = self._keyed(path)
        position = parent.children.index(key)
        is_last = position + 2 == len(parent.children)
        up_to_next = value.end if is_last else parent.children[position + 2].start
        if not parent.flow:
            if not self._starts_line(key):  # the first key after a dash
                return self._splice(key.start, up_to_next, "")
            end = self._line_end(value)
            return self._without_lines(key, end, self._text[value.end : end].strip())
        rest = _NO_MORE_ON_LINE.match(self._text, value.end)
        if rest and self._starts_line(key):
            text = self._without_lines(key, rest.end(), rest[2])
            if position and not rest[1]:  # the entry before is now the last, and loses its comma
                end = parent.children[position - 1].end
                text = text[:end] + text[end:].replace(",", "", 1)
            return text
        if is_last and position:
            return self._splice(parent.children[position - 1].end, value.end, "")
        return self._splice(key.start, up_to_next, "")

    def lines_of(self, path: KeyPath) -> list[str] | None:
        """An entry of a block mapping after its key: the rest of that line, then further lines less their indent."""
        parent, key, value = self._keyed(path)
        if parent.flow or not self._starts_line(key):
            return None
        first, *rest = self._text[key.end : self._line_end(value)].split(self._eol)
        return [first, *(line[min(self._column(key), len(line) - len(line.lstrip(" "))) :] for line in rest)]

    def cut(self, path: KeyPath) -> str:
        """Remove an entry of a block mapping, comments and all."""
        _, key, value = self._keyed(path)
        return self._without_lines(key, self._line_end(value), None)

    def paste(self, path: KeyPath, value: Any, lines: list[str] | None) -> str:
        """Add an entry, as `lines` if the destination is in block style."""
        steps = self._follow(path)
        inline = json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else self._scalar(value, '"')
        return self._insert(steps, path[len(steps) :], inline, lines)

    def _insert(
        self, steps: list[tuple[Node, Node | None, Node]], keys: KeyPath, inline: str, lines: list[str] | None = None
    ) -> str:
        _, parent_key, parent = steps[-1] if steps else (None, None, self._root)
        empty = parent.kind == "scalar" and not parent.style and resolve(parent.text) is None
        if not all(isinstance(key, str) for key in keys) or not (parent.kind == "mapping" or empty):
            raise Unfixable("there is no mapping to add the key to")
        quote = '"' if self._json else ""
        names = [self._scalar(key, quote, plain=True) for key in keys]
        flow_entry = ": {".join(names) + f": {inline}" + "}" * (len(names) - 1)
        if parent.flow:
            return self._append_to_flow(parent, flow_entry)
        if empty and (parent.text or steps[-1][0].flow):
            return self._splice(parent.start, parent.end, f"{{{flow_entry}}}")
        if empty and parent_key:
            column = self._column(parent_key) + self._indent_step()
        else:
            column = self._column(parent.children[0])
        return self._append_to_block(parent, column, names, lines or [f": {inline}"])

    def _append_to_block(self, parent: Node, column: int, names: list[str], lines: list[str]) -> str:
        """Add nested keys, the outermost at a column. The first of the value's lines follows the innermost key."""
        step = self._indent_step()
        first, *rest = lines
        new = [" " * (column + step * depth) + name + ":" for depth, name in enumerate(names)]
        new[-1] = new[-1][:-1] + first
        new += [line and " " * (column + step * (len(names) - 1)) + line for line in rest]
        end = self._line_end(parent)
        return self._splice(end, end, "".join(self._eol + line for line in new))

    def _append_to_flow(self, parent: Node, entry: str) -> str:
        if not parent.children:
            return self._splice(parent.end - 1, parent.end - 1, entry)
        key, value = parent.children[-2:]
        rest = _NO_MORE_ON_LINE.match(self._text, value.end)
        if not (rest and self._starts_line(key)):
            return self._splice(value.end, value.end, f", {entry}")
        indent = self._text[key.start - self._column(key) : key.start]
        return self._splice(
            value.end, rest.end(), f"{'' if rest[1] else ','}{rest[0]}{self._eol}{indent}{entry}{rest[1]}"
        )

    def _follow(self, path: KeyPath) -> list[tuple[Node, Node | None, Node]]:
        """The parent, key and value of each step of a path that the text has."""
        node, steps = self._root, []
        for step in path:
            if not (matches := node.matches(step)):
                if node.matches("<<"):
                    raise Unfixable("the mapping takes keys from an anchor")
                break
            steps.append((node, *matches[-1]))
            node = matches[-1][1]
            if node.kind == "alias" or (node.anchor and re.search(rf"\*{node.anchor}(?![\w-])", self._text)):
                raise Unfixable(f'it touches the anchor "{node.anchor}", which is used elsewhere')
        return steps

    def _existing(self, path: KeyPath) -> tuple[Node, Node | None, Node]:
        if not path or len(steps := self._follow(path)) < len(path):
            raise Unfixable("the key is not written in the file")
        return steps[-1]

    def _keyed(self, path: KeyPath) -> tuple[Node, Node, Node]:
        parent, key, value = self._existing(path)
        if key is None:
            raise Unfixable("it is an item of a list, not a key")
        return parent, key, value

    def _scalar(self, value: Any, style: str, plain: bool = False) -> str:
        """A scalar in the given style; unquoted only if `plain` allows it and it reads back the same."""
        if isinstance(value, str) and not self._json:
            if plain and not style and _PLAIN.fullmatch(value) and resolve(value) == value:
                return value
            if style == "'" or (self._prefers_single_quotes() and value.isprintable()):
                return "'" + value.replace("'", "''") + "'"
        return json.dumps(value, ensure_ascii=False)

    def _prefers_single_quotes(self) -> bool:
        return self._text.count(": '") > self._text.count(': "')

    def _indent_step(self) -> int:
        nested = (v for _, v in self._root.entries() if v.kind == "mapping" and not v.flow)
        return next((self._column(v.children[0]) - self._column(self._root.children[0]) for v in nested), 2)

    def _column(self, node: Node) -> int:
        return len(self._text[self._text.rfind("\n", 0, node.start) + 1 : node.start].removeprefix("\ufeff"))

    def _starts_line(self, node: Node) -> bool:
        return not self._text[node.start - self._column(node) : node.start].strip()

    def _line_end(self, node: Node) -> int:
        """The end of the last line that a node has text on. A block scalar's extent runs on past that."""
        end = len(self._text[: node.end].rstrip())
        match = _REST_OF_LINE.match(self._text, end)
        return match.end() if match else end

    def _without_lines(self, key: Node, end: int, comment: str | None) -> str:
        if comment:
            return self._splice(key.start, end, comment)
        start = key.start - self._column(key)
        if end == len(self._text):  # the last line has no line end, and the new last line shall have none
            return self._text[:start].removesuffix(self._eol)
        return self._splice(start, end + len(self._eol), "")

    def _splice(self, start: int, end: int, new: str) -> str:
        return self._text[:start] + new + self._text[end:]


def block_yaml(body: dict[str, Any], indent: str = "") -> str:
    """Nested mappings of strings, in block style."""
    lines = []
    for key, value in body.items():
        if isinstance(value, dict):
            lines.append(f"{indent}{_simple(key)}:\n{block_yaml(value, indent + '  ')}")
        else:
            lines.append(f"{indent}{_simple(key)}: {_simple(value)}\n")
    return "".join(lines)


def _simple(value: Any) -> str:
    return (
        value if isinstance(value, str) and _PLAIN.fullmatch(value) and resolve(value) == value else json.dumps(value)
    )

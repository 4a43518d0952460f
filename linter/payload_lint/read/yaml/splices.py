"""Marks the places of a rendered template into which an unknown value may put lines of its own.

Such a value is left out of the text that is decoded. Afterwards, each mapping, list and text that it may add to gets
the entry MORE, and an empty value that it may fill becomes MORE.
"""

from bisect import bisect_left
from typing import Any, NamedTuple

from payload_lint.read.templates.rendering import Rendering, Splice
from payload_lint.read.templates.unknowns import MORE
from payload_lint.read.yaml.documents import Decoded, DecodedDocument, Dialect, KeyPath
from payload_lint.read.yaml.positions import Layout, Node
from payload_lint.util.grouping import grouped


class _Place(NamedTuple):
    path: KeyPath
    node: Node


def with_splices(decoded: Decoded, rendering: Rendering, plain: Dialect) -> Decoded:
    """What the output of a variant decodes to, with the marks. A document that is nothing but a splice is MORE."""
    layout = Layout(rendering.output.encode(errors="surrogateescape"), plain)
    ends = [layout.span(chunk)[1] for chunk in range(len(layout.chunks))]
    documents = {document.chunk: document for document in decoded.documents}
    for chunk, splices in grouped(rendering.splices, lambda splice: bisect_left(ends, splice.offset)).items():
        root = layout.tree(chunk)
        if root and chunk in documents:
            paths = {place.path for splice in splices for place in _reached_by(splice, root, layout.text)}
            documents[chunk] = documents[chunk]._replace(value=_marked(documents[chunk].value, paths))
        elif not decoded.problems:
            documents[chunk] = DecodedDocument(MORE, chunk)
    return decoded._replace(documents=[documents[chunk] for chunk in sorted(documents)])


def _reached_by(splice: Splice, root: Node, text: str) -> list[_Place]:
    """The values that a splice may add to. If its indentation fits none of them, it may be any."""
    places = _unfinished_at(splice.offset, root, text)
    if splice.column is None:
        return places
    last = places[-1].node
    if last.kind == "scalar" and not _is_empty(last) and not _is_block_text(last) and splice.offset == last.end:
        places.pop()  # the splice starts a new line, and so does not run on from that value
    columns = [_column(place.node, text) for place in places if place.node.kind != "scalar"]
    if not columns or splice.column > columns[-1]:
        return places[-1:]
    fitting = [place for place, column in zip(places, columns, strict=False) if column == splice.column]
    if _is_empty(last) and splice.column == columns[-1]:
        fitting.append(places[-1])  # a list may be indented no further than its key
    return fitting or places


def _unfinished_at(offset: int, root: Node, text: str) -> list[_Place]:
    """The values that a line at an offset could go on with, the outermost first."""
    places = [_Place((), root)]
    while places[-1].node.children:
        path, node = places[-1]
        if node.kind == "mapping":
            entries = range(0, len(node.children), 2)
            count = bisect_left(entries, offset, key=lambda number: node.children[number].start)
        else:
            count = bisect_left(node.children, offset, key=lambda item: _start_of_item(item, node, text))
        if count == 0:
            return places[-1:]
        child = node.children[2 * count - 1] if node.kind == "mapping" else node.children[count - 1]
        step = node.children[2 * count - 2].as_key() if node.kind == "mapping" else count - 1
        if child is not node.children[-1] or node.flow:
            places = places[-1:]  # this value goes on after the offset, so a line there cannot belong to an outer one
        if step is None or not _may_go_on(child, offset):
            break
        places.append(_Place((*path, step), child))
    last = places[-1].node
    if last.kind == "scalar" and last.start < offset and text[offset : last.end].strip():
        return places[-1:]
    return places


def _may_go_on(node: Node, offset: int) -> bool:
    if node.kind == "alias":
        return False
    if node.flow or node.style in ("'", '"'):
        return offset < node.end
    return node.kind != "scalar" or offset <= node.end or _is_empty(node) or _is_block_text(node)


def _is_empty(node: Node) -> bool:
    return node.kind == "scalar" and not node.text and not node.style


def _is_block_text(node: Node) -> bool:
    return node.style in ("|", ">")


def _start_of_item(item: Node, holder: Node, text: str) -> int:
    return item.start if holder.flow else text.rfind("-", holder.start, item.start)


def _column(node: Node, text: str) -> int:
    start = node.start
    if node.children and not node.flow:  # an anchor or a tag may stand on the line before
        first = node.children[0]
        start = first.start if node.kind == "mapping" else _start_of_item(first, node, text)
    return start - text.rfind("\n", 0, start) - 1


def _marked(value: Any, paths: set[KeyPath]) -> Any:
    """A copy of a value, as decoded values are shared, with a mark at each path."""
    inner = {step: {path[1:] for path in alike} for step, alike in grouped(paths - {()}, lambda path: path[0]).items()}
    is_reached = () in paths
    if type(value) is dict:
        mapping = {key: _marked(item, inner[key]) if key in inner else item for key, item in value.items()}
        return {**mapping, MORE: MORE} if is_reached else mapping
    if type(value) is list:
        items = [_marked(item, inner[index]) if index in inner else item for index, item in enumerate(value)]
        return [*items, MORE] if is_reached else items
    if not is_reached:
        return value
    return f"{value}\n{MORE}" if type(value) is str and value.strip() else MORE

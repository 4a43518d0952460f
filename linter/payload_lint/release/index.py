"""The release index as a file: facts about what one release provides. docs/releases.md has the format."""

import json
import os
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.tree import Tree
from payload_lint.read.yaml.chunks import split
from payload_lint.read.yaml.documents import MAX_BYTES, TOO_BIG, Refusal
from payload_lint.read.yaml.json_values import build_json
from payload_lint.release.facts import DATA, minor_of

FORMAT_VERSION = 3
INDEXES = os.path.join(DATA, "indexes")
_GZIP = 31  # zlib's `wbits` for a gzip wrapper, which it writes with no timestamp
_BEFORE_FILES, _END = b'\n],"files":[\n', b"\n]}\n"


class Index(NamedTuple):
    """An index's content. Objects refer to `conditions`, and CRDs to `shapes`, by position."""

    release: str
    date: str
    gates: dict[str, Any]
    conditions: list[dict[str, Any]]
    shapes: Sequence[dict[str, Any]]
    files: list[dict[str, Any]]
    version: int = FORMAT_VERSION


class _Lines(Sequence[dict[str, Any]]):
    """A JSON list with an entry on each line. A run needs few of them, so each is parsed when it is asked for."""

    def __init__(self, lines: list[bytes]) -> None:
        self._lines = lines

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, position: Any) -> Any:
        return json.loads(self._lines[position])


@lru_cache(maxsize=4)
def shipped_index(release: str, component: str | None = None) -> Index | None:
    """The index in the package, or the part that has one component's files. A release that is being added has none."""
    path = os.path.join(INDEXES, f"{release}.json.gz")
    if not os.path.exists(path):
        return None
    with open(path, "rb") as stream:
        start, _, rest = zlib.decompress(stream.read(), wbits=_GZIP).partition(b"\n")
    shapes, _, files = rest.removesuffix(_END).partition(_BEFORE_FILES)
    if component is not None:  # the lines of the others need not be parsed
        mark = b'"component":' + _compact(component)
        files = b",".join(line.removesuffix(b",") for line in files.split(b"\n") if mark in line)
    index = _from_json(json.loads(start + _BEFORE_FILES + files + _END))
    return index._replace(shapes=_Lines(shapes.split(b",\n")))


def read_index(path: str, tree: Tree) -> Index:
    """Read and check an index that a user supplied, plain or gzipped."""
    from payload_lint.read.files.formats import validate

    if (file := tree.read(path)).problem:
        raise LintError(f"{path}: {file.problem.message}")
    try:
        data = _unzipped(file.data).removeprefix(b"\xef\xbb\xbf")
        if [chunk.json for chunk in split(data, True)] != [True]:
            raise Refusal("not a release index: expected the JSON that `payload-lint index` writes")
        content = build_json(data).value
    except Refusal as refusal:
        raise LintError(f"{path}: {refusal}") from None
    validate(path, content, "index", FORMAT_VERSION)
    index = _from_json(content)
    if minor_of(index.release) is None or not _references_hold(index):
        raise LintError(f"{path}: the index is damaged; write it again with `payload-lint index`")
    return index


def index_bytes(index: Index, zipped: bool) -> bytes:
    """The file's content: JSON, in which each entry of `shapes` and of `files` has a line to itself."""
    content = {"version": index.version, **index._asdict(), "shapes": []}
    del content["files"]
    start = _compact(content).removesuffix(b"]}")
    data = start + b"\n" + _one_to_a_line(index.shapes) + _BEFORE_FILES + _one_to_a_line(index.files) + _END
    return zlib.compress(data, 9, wbits=_GZIP) if zipped else data


def _one_to_a_line(entries: Iterable[object]) -> bytes:
    return b",\n".join(map(_compact, entries))


def _compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _from_json(content: dict[str, Any]) -> Index:
    return Index(*(content[field] for field in Index._fields))


def _unzipped(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = zlib.decompressobj(wbits=_GZIP).decompress(data, MAX_BYTES + 1)
    except zlib.error:
        raise Refusal("the gzip data is damaged") from None
    if len(data) > MAX_BYTES:
        raise Refusal(TOO_BIG)
    return data


def _references_hold(index: Index) -> bool:
    """Every reference is in range, and a shape refers only to shapes before it, so none is cyclic."""
    for position, shape in enumerate(index.shapes):
        children = [*shape.get("fields", {}).values(), *(shape[key] for key in ("items", "values") if key in shape)]
        if not all(type(child) is int and 0 <= child < position for child in children):
            return False
    return all(
        type(entry["when"]) is int
        and entry["when"] < len(index.conditions)
        and all(type(shape) is int and shape < len(index.shapes) for shape in entry.get("shapes", {}).values())
        for file in index.files
        for entry in file["objects"]
    )

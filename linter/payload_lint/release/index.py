"""The release index as a file: facts about what one release provides. See docs/newer-releases.md."""

import gzip
import json
import os
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.formats import validate
from payload_lint.read.files.tree import Tree
from payload_lint.read.yaml.chunks import split
from payload_lint.read.yaml.documents import MAX_BYTES, TOO_BIG, Refusal
from payload_lint.read.yaml.json_values import build_json
from payload_lint.release.facts import DATA, minor_of
from payload_lint.release.kubernetes import references_hold
from payload_lint.release.learnt import Capability

FORMAT_VERSION = 4
INDEXES = os.path.join(DATA, "indexes")
_GZIP = 31  # zlib's `wbits` for a gzip wrapper


class Index(NamedTuple):
    """An index's content. Objects refer to `conditions`, and CRDs to `shapes`, by position."""

    release: str
    date: str
    gates: dict[str, Any]
    conditions: list[dict[str, Any]]
    shapes: list[dict[str, Any]]
    files: list[dict[str, Any]]
    capabilities: Sequence[dict[str, Any]] = ()
    kubernetes: dict[str, Any] | None = None
    version: int = FORMAT_VERSION


@lru_cache(maxsize=4)
def shipped_index(release: str) -> Index | None:
    """The index in the package. A release that is being added has none."""
    path = os.path.join(INDEXES, f"{release}.json.gz")
    if not os.path.exists(path):
        return None
    with gzip.open(path) as stream:
        return Index(**json.load(stream))


def read_index(path: str, tree: Tree) -> Index:
    """Read and check an index that a user supplied, plain or gzipped."""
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
    index = Index(**content)
    minor = minor_of(index.release)
    if minor is None or not _references_hold(index):
        raise LintError(f"{path}: the index is damaged; write it again with `payload-lint index`")
    return index._replace(release=minor)


def index_bytes(index: Index, zipped: bool) -> bytes:
    """The content of an index file. The same index always gives the same bytes."""
    content = {"version": index.version, **index._asdict()}
    data = json.dumps(content, separators=(",", ":")).encode() + b"\n"
    return gzip.compress(data, mtime=0) if zipped else data


def indexed_capabilities(index: Index) -> list[Capability]:
    return [
        Capability(entry["name"], tuple(entry["gates"]), tuple(entry["feature_sets"]), tuple(entry["requires"]))
        for entry in index.capabilities
    ]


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
    if index.kubernetes and not references_hold(index.kubernetes):
        return False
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

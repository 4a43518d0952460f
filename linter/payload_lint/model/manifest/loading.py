"""Turns decoded documents into manifests, refusing what the CVO's loader refuses."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Document, Field, Identity
from payload_lint.model.manifest.inclusion import Inclusion, wherever_any_of
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.manifest.placeholders import with_stub_unknown, with_unknowns
from payload_lint.read.files.source import SourceFile
from payload_lint.release.facts import Release
from payload_lint.util.wording import near_miss


class Rejected(NamedTuple):
    """A document that decodes, and that the loader then refuses. If it `is_unknown`, it cannot be judged."""

    at: Field
    reason: str
    earlier: Manifest | None = None
    is_unknown: bool = False


class Loaded(NamedTuple):
    manifests: list[Manifest]
    rejected: list[Rejected]


def load_manifests(files: Sequence[SourceFile], release: Release, starts: Mapping[SourceFile, int]) -> Loaded:
    """The manifests of some files. `starts` is where each file begins in the load order."""
    result = Loaded([], [])
    for file in files:
        if file.loaded and not file.origin.is_operand:
            _load_as_cvo(file, release, starts[file], result)
    operators = [manifest for manifest in result.manifests if manifest.is_a("Deployment") and manifest.origin.is_source]
    inclusion = wherever_any_of(operator.condition for operator in operators if not operator.tombstone)
    for file in files:
        if file.origin.is_operand:
            _load_as_operator(file, release, starts[file], inclusion, result)
    return result


def _load_as_cvo(file: SourceFile, release: Release, start: int, result: Loaded) -> None:
    seen: dict[Identity, Manifest] = {}
    for number, (value, chunk, repeated) in enumerate(file.decoded.documents):
        rejected = _rejection(Document(file, chunk, value), release)
        if rejected:
            result.rejected.append(rejected)
            continue
        manifest = Manifest(file, chunk, value, repeated, release=release, order=start + number)
        if file.dialect.profile and not manifest.condition.profiles:
            continue  # it is in the file as another profile renders it
        earlier = seen.setdefault(manifest.identity, manifest)
        if earlier is not manifest and release.has("unique-in-file"):
            result.rejected.append(Rejected(manifest.title, f"{manifest} appears twice in one file", earlier))
        else:
            result.manifests.append(manifest)


def _load_as_operator(file: SourceFile, release: Release, start: int, inclusion: Inclusion, result: Loaded) -> None:
    """An operator may give an object its name, take a list apart, and read documents of other sorts."""
    for number, (value, chunk, repeated) in enumerate(file.decoded.documents):
        document = Document(file, chunk, with_unknowns(value, release))
        objects = [document.at()]
        if document["kind"].text.endswith("List") and "items" in document.body:
            items = document["items"]
            objects = [items] if items.is_unknown else [items[index] for index in range(len(items))]
        for at in objects:
            rejected = _operands_rejection(at)
            if rejected:
                result.rejected.append(rejected)
            elif at["kind"].text:
                own = tuple(path[len(at.path) :] for path in repeated if path[:-1][: len(at.path)] == at.path)
                body = with_stub_unknown(at.value, release)
                manifest = Manifest(file, chunk, body, own, release=release, order=start + number)
                manifest.root, manifest.inclusion = at.path, inclusion
                result.manifests.append(manifest)


def _operands_rejection(at: Field) -> Rejected | None:
    for field in (at["kind"], at["apiVersion"]):
        if field.is_unknown:
            return Rejected(field, f"only the operator knows the {field.path[-1]} of this document", is_unknown=True)
    return None if at["kind"].text else headless_rejection(at)


def headless_rejection(at: Field) -> Rejected | None:
    """For a document that has no kind. If it lacks the rest of an object's header too, it is of another sort."""
    misspelt = near_miss("kind", at.mapping)
    if misspelt and (at["apiVersion"] or at["metadata"]):
        return Rejected(at[misspelt], f'the document has no kind (only "{misspelt}")')
    if at["apiVersion"] and at["metadata"]:
        return Rejected(at["kind"], "the document has no kind")
    return None


def outline(files: Iterable[SourceFile]) -> list[Manifest]:
    """A quick look at the CVO's named objects in some files, to decide whose files they are before they are loaded."""
    files = (file for file in files if file.loaded and not file.origin.is_operand)
    documents = ((file, document) for file in files for document in file.decoded.documents)
    objects = (Manifest(file, chunk, value) for file, (value, chunk, _) in documents if type(value) is dict)
    return [manifest for manifest in objects if manifest.kind and manifest.name]


def load_order(sizes: Mapping[SourceFile, int]) -> dict[SourceFile, int]:
    """The position of each file's first document, given how many each has. The CVO's own lead, and operands end."""

    def rank(file: SourceFile) -> tuple[int, bytes]:
        if file.origin.is_operand:
            return 2, b""
        return int(not file.origin.is_cvos_own), file.name.encode(errors="replace")

    files = sorted(sizes, key=rank)
    return dict(zip(files, accumulate((sizes[file] for file in files), initial=0), strict=False))


def _rejection(source: Document, release: Release) -> Rejected | None:
    if type(source.body) is list:
        return Rejected(source.at(), "the document is a list, not an object")
    if type(source.body) is not dict:
        return Rejected(source.at(), "the document is a scalar, not an object")
    kind, api_version, name = source["kind"], source["apiVersion"], source["metadata"]["name"]
    if not kind.text:
        misspelt = near_miss("kind", source.body)
        if misspelt:
            return Rejected(source[misspelt], f'the document has no kind (only "{misspelt}")')
        return Rejected(kind, "the document has no kind")
    if api_version.value is not None and (type(api_version.value) is not str or api_version.text.count("/") > 1):
        return Rejected(api_version, f"{keys.as_written(api_version.value)} is not an apiVersion")
    if not name.text and release.has("name-required"):
        if kind.text.endswith("List"):
            return Rejected(kind, f"the CVO does not expand a {kind.text}, and this one has no name")
        return Rejected(name, f"the {kind.text}'s metadata.name is {'not a string' if name else 'missing'}")
    return None

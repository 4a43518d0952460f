"""Turns decoded documents into manifests, refusing what the CVO's loader refuses."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Document, Field, Identity
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.files.source import SourceFile
from payload_lint.release.facts import Release
from payload_lint.util.wording import near_miss


class Rejected(NamedTuple):
    """A document that decodes, and that the loader then refuses."""

    at: Field
    reason: str
    earlier: Manifest | None = None


class Loaded(NamedTuple):
    manifests: list[Manifest]
    rejected: list[Rejected]


def load_manifests(files: Iterable[SourceFile], release: Release, starts: Mapping[SourceFile, int]) -> Loaded:
    """The manifests of the files that the CVO reads. `starts` is where each file begins in the load order."""
    result = Loaded([], [])
    for file in files:
        seen: dict[Identity, Manifest] = {}
        for number, (value, chunk, repeated) in enumerate(file.decoded.documents if file.loaded else ()):
            if rejected := _rejection(Document(file, chunk, value), release):
                result.rejected.append(rejected)
                continue
            manifest = Manifest(file, chunk, value, repeated, release=release, order=starts[file] + number)
            if file.dialect.profile and not manifest.condition.profiles:
                continue  # it is in the file as another profile renders it
            earlier = seen.setdefault(manifest.identity, manifest)
            if earlier is not manifest and release.has("unique-in-file"):
                result.rejected.append(Rejected(manifest.title, f"{manifest} appears twice in one file", earlier))
            else:
                result.manifests.append(manifest)
    return result


def outline(files: Iterable[SourceFile]) -> list[Manifest]:
    """A quick look at the named objects in some files, to decide whose files they are before they are loaded."""
    documents = ((file, document) for file in files if file.loaded for document in file.decoded.documents)
    objects = (Manifest(file, chunk, value) for file, (value, chunk, _) in documents if type(value) is dict)
    return [manifest for manifest in objects if manifest.kind and manifest.name]


def load_order(sizes: Mapping[SourceFile, int]) -> dict[SourceFile, int]:
    """The position of each file's first document, given how many each has. The CVO's own files load first."""
    files = sorted(sizes, key=lambda file: (not file.from_cvo, file.name.encode(errors="replace")))
    return dict(zip(files, accumulate((sizes[file] for file in files), initial=0), strict=False))


def _rejection(source: Document, release: Release) -> Rejected | None:
    if type(source.body) is not dict:
        return Rejected(
            source.at(), f"the document is {'a list' if type(source.body) is list else 'a scalar'}, not an object"
        )
    kind, api_version, name = source["kind"], source["apiVersion"], source["metadata"]["name"]
    if not kind.text:
        misspelt = near_miss("kind", source.body)
        return Rejected(
            source[misspelt or "kind"], "the document has no kind" + (f' (only "{misspelt}")' if misspelt else "")
        )
    if api_version.value is not None and (type(api_version.value) is not str or api_version.text.count("/") > 1):
        return Rejected(api_version, f"{keys.as_written(api_version.value)} is not an apiVersion")
    if not name.text and release.has("name-required"):
        if kind.text.endswith("List"):
            return Rejected(kind, f"the CVO does not expand a {kind.text}, and this one has no name")
        return Rejected(name, f"the {kind.text}'s metadata.name is {'not a string' if name else 'missing'}")
    return None

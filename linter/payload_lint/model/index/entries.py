"""Turns the entries of a release index into manifests, which stand in for the real ones."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from payload_lint.model.conditions.condition import Condition
from payload_lint.model.conditions.solver import Gates
from payload_lint.model.index.compact_schemas import expand
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.inclusion import Inclusion
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.files.origin import Origin, OriginForm
from payload_lint.read.files.source import SourceFile
from payload_lint.release.index import Index

IndexEntry = dict[str, Any]
Selection = dict[SourceFile, list[IndexEntry]]  # some files of an index, each with some of its objects
_OLDER_FORMS: dict[int, OriginForm] = {1: "index-1", 2: "index-2", 3: "index-3"}


class IndexedManifest(Manifest):
    """An index entry. A CRD's schemas are expanded only when a custom resource is checked against them."""

    def __init__(self, file: SourceFile, entry: IndexEntry, inclusion: Inclusion, index: Index, order: int) -> None:
        api_version, kind, namespace, name = entry["id"]
        facts = entry.get("facts", {})
        metadata = {**facts.get("metadata", {}), "namespace": namespace, "name": name}
        body = {**facts, "apiVersion": api_version, "kind": kind, "metadata": metadata}
        if "shapes" in entry and "versions" not in facts.get("spec", {}):  # older formats name them only there
            body["spec"] = {**facts.get("spec", {}), "versions": [{"name": version} for version in entry["shapes"]]}
        super().__init__(file, 0, body, order=order)
        self.inclusion = inclusion
        self._shapes: dict[str, int] = entry.get("shapes", {})
        self._index = index
        self._schemas: dict[str, dict[str, Any]] = {}

    def schema(self, version: str) -> dict[str, Any] | None:
        if version in self._shapes and version not in self._schemas:
            self._schemas[version] = expand(self._index.shapes, self._shapes[version])
        return self._schemas.get(version)


def indexed_gates(index: Index) -> Gates:
    """The index's gate table. It is never complete: a gate may be newer than the index."""
    table = {(row["profile"], row["feature_set"]): frozenset(row["enabled"]) for row in index.gates["table"]}
    return Gates(table, frozenset(index.gates["known"]), indexed_for=index.release)


def identity_of(entry: dict[str, Any]) -> Identity:
    api_version, kind, namespace, name = entry["id"]
    return Identity(api_version.rpartition("/")[0], kind, namespace, name)


def select_entries(index: Index, wanted: Callable[[IndexEntry, IndexEntry], bool]) -> Selection:
    """The objects that are `wanted`, which is given the entries of the file and of the object."""
    selection = {}
    for file in index.files:
        entries = [entry for entry in file["objects"] if wanted(file, entry)]
        if entries:
            origin = _origin(index.version, file["cvo"])
            selection[SourceFile(file["name"], component=file["component"], origin=origin)] = entries
    return selection


@cache
def _origin(version: int, is_cvos_own: bool) -> Origin:
    return Origin(form=_OLDER_FORMS.get(version, "index"), shipper="cvo" if is_cvos_own else "component")


def indexed_manifests(index: Index, selection: Selection, starts: Mapping[SourceFile, int]) -> Iterator[Manifest]:
    """The selected entries as manifests. `starts` is where each file begins in the load order, if that matters."""
    conditions = [Condition(**{key: frozenset(names) for key, names in c.items()}) for c in index.conditions]
    inclusions = [Inclusion(condition, condition, condition) for condition in conditions]
    for file, entries in selection.items():
        for order, entry in enumerate(entries, starts.get(file, 0)):
            yield IndexedManifest(file, entry, inclusions[entry["when"]], index, order)

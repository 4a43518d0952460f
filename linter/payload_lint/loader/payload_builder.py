"""Builds the Payload that rules see from the files that were read."""

from collections.abc import Sequence
from functools import cached_property

from payload_lint.loader import component as surroundings
from payload_lint.loader.ownership import CVO, assign_owners
from payload_lint.model.conditions.solver import Gates, Solver
from payload_lint.model.index.indexing import indexed_gates, indexed_manifests
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.model.manifest.gate_table import read_gate_table
from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.loading import Loaded, load_manifests
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.read.files.inputs import Input, ship_names
from payload_lint.read.files.source import IMAGE_REFERENCES, RELEASE_METADATA, Dialect, SourceFile, decode_all
from payload_lint.release.facts import Release
from payload_lint.release.index import Index
from payload_lint.util.parallel import Progress


class PayloadBuilder:
    """Assembles payloads of one release."""

    def __init__(self, release: Release, index: Index | None, progress: Progress | None = None) -> None:
        self.release = release
        self.index = index
        self._progress = progress

    def whole(self, given: Input) -> Payload:
        """A payload or an image root."""
        return self._complete(given.files, self._load_whole(given))

    def component(self, given: Input, name: str | None, inside: Input | None = None) -> Payload:
        """A component, amid the release index or `inside` a payload."""
        files = given.files
        if name == CVO or 2 * sum(f"_{CVO}_" in file.name for file in files) > sum(file.loaded for file in files):
            name = name or CVO
            for file in files:
                file.from_cvo = True
        self._decode(files)
        rest = self._load_whole(inside) if inside else None
        known = (
            surroundings.holdings((m.file.component, m.identity) for m in rest.manifests) if rest else self._holdings
        )
        own = load_manifests(files, self.release)
        linted = {manifest.identity for manifest in own.manifests}
        name = name or surroundings.infer_component(linted, known)
        listed_as = name if name in known else surroundings.infer_component(linted, known)  # an image may be renamed
        whole = surroundings.is_whole(linted, known.get(listed_as, set()))
        ship_names(files, name)

        if inside and rest:
            gone = surroundings.replaced_files(inside.files, rest.manifests, files, linted, whole)
            manifests = own.manifests + [manifest for manifest in rest.manifests if manifest.file not in gone]
            rejected = own.rejected + [rejected for rejected in rest.rejected if rejected.at.source.file not in gone]
            return self._complete([*files, *(f for f in inside.files if f not in gone)], Loaded(manifests, rejected))
        around = surroundings.rest_of_index(self.index, linted, listed_as, whole) if self.index else []
        gates = read_gate_table(own.manifests, self.release)
        if not gates.complete and self.index:
            gates = indexed_gates(self.index)
        payload = Payload(self._space(gates), files, own, around, complete=False)
        payload.dropped = frozenset(known[listed_as] - linted if whole else ())
        return payload

    @cached_property
    def _holdings(self) -> surroundings.Holdings:
        return surroundings.index_holdings(self.index)

    def _complete(self, files: Sequence[SourceFile], loaded: Loaded) -> Payload:
        """An extracted payload lacks the CVO's own manifests, so the index stands in for them."""
        around: list[Manifest] = []
        if self.index and not any(file.from_cvo for file in files):
            present: set[Identity] = {manifest.identity for manifest in loaded.manifests}
            listed = indexed_manifests(self.index, lambda file, _: file["cvo"])
            around = [manifest for manifest in listed if manifest.identity not in present]
        return Payload(
            self._space(read_gate_table(loaded.manifests, self.release)), files, loaded, around, complete=True
        )

    def _space(self, gates: Gates) -> Solver:
        if declared := frozenset(self.release.names("feature_gates")) - gates.known:
            gates = gates._replace(declared=declared)
        return Solver(self.release, gates)

    def _load_whole(self, given: Input) -> Loaded:
        self._decode(given.files)
        loaded = load_manifests(given.files, self.release)
        references = (ImageReferences(first_document(f)) for f in given.files if f.name == IMAGE_REFERENCES)
        known = {file["name"]: file["component"] for file in self.index.files} if self.index else {}
        assign_owners(given.files, loaded.manifests, next(references, None), known)
        return loaded

    def _decode(self, files: Sequence[SourceFile]) -> None:
        dialect = Dialect(self.release.has("comments-separate"), self.release.has("template-has-images"))
        for file in files:
            file.dialect = dialect
        wanted = (f for f in files if f.loaded or f.name in (IMAGE_REFERENCES, RELEASE_METADATA))
        decode_all([file for file in wanted if not file.decoded.documents], self._progress)

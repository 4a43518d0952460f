"""Builds the Payload that rules see from the files that were read.

Whose files they are, and so what they are named and in what order they load, depends on what is in them. So they are
decoded and outlined first, and loaded into manifests only when all of that is settled.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from payload_lint.loader.component import (
    holdings,
    index_holdings,
    infer_component,
    is_main_directory,
    is_whole,
    replaced_files,
    rest_of_index,
)
from payload_lint.loader.ownership import CVO, infer_owners
from payload_lint.model.conditions.solver import Gates
from payload_lint.model.index.entries import (
    Entry,
    Selection,
    identity_of,
    indexed_gates,
    indexed_manifests,
    select_entries,
)
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.model.manifest.gate_table import read_gate_table
from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.loading import Loaded, load_manifests, load_order, outline
from payload_lint.model.manifest.manifest import SCC, Manifest
from payload_lint.read.files.decoding import decode_all
from payload_lint.read.files.inputs import as_shipped
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile
from payload_lint.read.yaml.cache import NO_CACHE, Cache
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Dialect
from payload_lint.release.facts import Release
from payload_lint.release.index import Index
from payload_lint.util.parallel import Progress

_TESTS_PROFILE = re.compile(rb"\{\{-?\s*if\b[^}]*\.ClusterProfile")
SCC_ROLES = "system:openshift:scc:"


class Contents(NamedTuple):
    """All of a Payload that comes from files. `around` holds the entries of the release index that join them."""

    files: list[SourceFile]
    loaded: Loaded
    around: list[Manifest]
    gates: Gates
    complete: bool
    whole: bool = False
    dropped: frozenset[Identity] = frozenset()


class PayloadBuilder:
    """Loads payloads and components of one release."""

    def __init__(
        self, release: Release, index: Index | None, progress: Progress | None = None, cache: Cache = NO_CACHE
    ) -> None:
        self.release = release
        self.index = index
        self._progress = progress
        self._cache = cache

    def owned(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        """The files of a payload or an image root, decoded, each with the component that shipped it."""
        files = self._decoded(files)
        references = (ImageReferences(first_document(file)) for file in files if file.name == IMAGE_REFERENCES)
        known = {file["name"]: file["component"] for file in self.index.files} if self.index else {}
        owners = infer_owners(files, outline(files), next(references, None), known, self.release)
        return [file.replace(component=owners.get(file, "")) for file in files]

    def whole(self, files: list[SourceFile]) -> Contents:
        """A payload, from its `owned` files.

        The index stands in for what a cluster has and the files lack altogether: the CVO's own manifests, which no
        extract holds, and the SCCs with the roles for using them, which a cut-down payload may not.
        """
        present = {manifest.identity for manifest in outline(files)}
        has_cvo, has_sccs = any(file.from_cvo for file in files), any(i.kind == SCC for i in present)

        def stands_in(file: Entry, entry: Entry) -> bool:
            _, kind, _, name = entry["id"]
            is_scc = kind == SCC or name.startswith(SCC_ROLES)
            return (not has_cvo if file["cvo"] else is_scc and not has_sccs) and identity_of(entry) not in present

        return self._load(files, select_entries(self.index, stands_in) if self.index else {}, complete=True)

    def component(
        self, files: list[SourceFile], name: str | None, host: list[SourceFile] | None = None, declared: bool = True
    ) -> Contents:
        """A component, amid the release index or among the `owned` files of a host payload."""
        if name == CVO or 2 * sum(f"_{CVO}_" in file.name for file in files) > sum(file.loaded for file in files):
            name, files = name or CVO, [file.replace(from_cvo=True) for file in files]
        files, others = self._decoded(files), outline(host or [])
        known = holdings((m.file.component, m.identity) for m in others) if host else index_holdings(self.index)
        linted = {manifest.identity for manifest in outline(files)}
        name = name or infer_component(linted, known)
        listed_as = name if name in known else infer_component(linted, known)  # an image may have been renamed
        main = is_main_directory(linted, known.get(listed_as, set()))
        files = as_shipped(files, name)

        if host:
            gone = replaced_files(host, others, files, linted, main)
            return self.whole([*files, *(file for file in host if file not in gone)])
        selection = rest_of_index(self.index, linted, listed_as, main) if self.index else {}
        contents = self._load(files, selection, complete=False)
        whole = is_whole(linted, known.get(listed_as, set()), declared)
        return contents._replace(whole=whole, dropped=frozenset(known[listed_as] - linted if whole else ()))

    def _decoded(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        dialect = Dialect(self.release.has("comments-separate"), self.release.has("template-has-images"))
        return decode_all(files, dialect, self._progress, self._cache)

    def _for_each_profile(self, files: list[SourceFile]) -> list[SourceFile]:
        """A template that tests the profile becomes one file for each. The further ones come after all others."""
        first, further = [], []
        for file in files:
            if file.dialect.template and _TESTS_PROFILE.search(file.data):
                dialects = [file.dialect._replace(profile=profile) for profile in self.release.profiles]
                file, *others = (file.replace(dialect=one, decoded=decode(file.data, one)) for one in dialects)
                further += others
            first.append(file)
        return first + further

    def _load(self, files: list[SourceFile], selection: Selection, complete: bool) -> Contents:
        files = self._for_each_profile(files)
        sizes = {file: len(file.decoded.documents) for file in files}
        starts = load_order(sizes | {file: len(entries) for file, entries in selection.items()})
        loaded = load_manifests(files, self.release, starts)
        around = list(indexed_manifests(self.index, selection, starts)) if self.index else []
        gates = read_gate_table(loaded.manifests, self.release)
        if not complete and not gates.complete and self.index:
            gates = indexed_gates(self.index)
        declared = frozenset(self.release.names("feature_gates")) - gates.known
        return Contents(files, loaded, around, gates._replace(declared=declared), complete)

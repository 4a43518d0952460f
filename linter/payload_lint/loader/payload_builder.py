"""Builds the Payload that rules see from the files that were read.

Whose files they are, and so what they are named and in what order they load, depends on what is in them. So they are
decoded and outlined first, and loaded into manifests only when all of that is settled.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from payload_lint.loader.ownership import CVO, infer_owners
from payload_lint.model.conditions.solver import Gates
from payload_lint.model.index.entries import (
    IndexEntry,
    Selection,
    identity_of,
    indexed_gates,
    indexed_manifests,
    select_entries,
)
from payload_lint.model.manifest.field import first_document
from payload_lint.model.manifest.gate_table import read_gate_table, with_new_gates
from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.loading import Loaded, load_manifests, load_order, outline
from payload_lint.model.manifest.manifest import SCC, Manifest
from payload_lint.read.files.decoding import decode_all
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.decoded_files import DecodedFiles
from payload_lint.read.yaml.documents import Dialect
from payload_lint.read.yaml.template import variants_of
from payload_lint.release.facts import Release
from payload_lint.release.index import Index
from payload_lint.util.parallel import Progress

_TESTS_PROFILE = rb"\{\{-?\s*if\b[^}]*\.ClusterProfile"
SCC_ROLES = "system:openshift:scc:"


class Contents(NamedTuple):
    """All of a Payload that comes from files. `around` holds the entries of the release index that join them."""

    files: list[SourceFile]
    loaded: Loaded
    around: list[Manifest]
    gates: Gates
    is_full_payload: bool


class PayloadBuilder:
    """Loads payloads and components of one release."""

    def __init__(
        self, release: Release, index: Index | None, decoded_files: DecodedFiles, progress: Progress | None = None
    ) -> None:
        self.release = release
        self.index = index
        self._progress = progress
        self._decoded_files = decoded_files

    def owned(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        """The files of a payload or an image root, decoded, each with the component that shipped it."""
        files = self.decoded(files)
        references = (ImageReferences(first_document(file)) for file in files if file.name == IMAGE_REFERENCES)
        indexed_owners = {}
        if self.index:
            indexed_owners = {file["name"]: file["component"] for file in self.index.files}
        owners = infer_owners(files, outline(files), next(references, None), indexed_owners, self.release)
        return [file.replace(component=owners.get(file, "")) for file in files]

    def full_payload(self, files: list[SourceFile]) -> Contents:
        """A payload, from its `owned` files.

        The index stands in for what a cluster has and the files lack altogether: the CVO's own manifests, which no
        extract holds, and the SCCs with the roles for using them, which a cut-down payload may not.
        """
        present = {manifest.identity for manifest in outline(files)}
        has_cvo = any(file.origin.is_cvos_own for file in files)
        has_sccs = any(identity.kind == SCC for identity in present)

        def stands_in(file: IndexEntry, entry: IndexEntry) -> bool:
            _, kind, _, name = entry["id"]
            if file["cvo"]:
                is_lacking = not has_cvo
            else:
                is_lacking = not has_sccs and (kind == SCC or name.startswith(SCC_ROLES))
            return is_lacking and identity_of(entry) not in present

        selection = select_entries(self.index, stands_in) if self.index else {}
        return self.load(files, selection, is_full_payload=True)

    def decoded_component(self, files: Sequence[SourceFile], name: str | None) -> list[SourceFile]:
        """A component's files, decoded. Those of the CVO itself are templates."""
        if name == CVO or is_mostly_named_for_cvo(files):
            files = [file if file.origin.is_operand else file.as_cvos_own() for file in files]
        return self.decoded(files)

    def manifests_in(self, files: list[SourceFile]) -> list[Manifest]:
        """The manifests of some decoded files that are not linted, and whose order does not matter."""
        files = self._with_variants(files)
        return load_manifests(files, self.release, dict.fromkeys(files, 0)).manifests

    def decoded(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        dialect = Dialect(self.release.has("comments-separate"), self.release.has("template-has-images"))
        return decode_all(files, dialect, self._decoded_files, self._progress)

    def load(
        self, files: list[SourceFile], selection: Selection | None = None, is_full_payload: bool = False
    ) -> Contents:
        """Some decoded files under their shipped names, with a selection of the index around them."""
        selection = selection or {}
        files = self._with_variants(files)
        sizes = {file: len(file.decoded.documents) for file in files}
        starts = load_order(sizes | {file: len(entries) for file, entries in selection.items()})
        loaded = load_manifests(files, self.release, starts)
        around = list(indexed_manifests(self.index, selection, starts)) if self.index else []
        gates = read_gate_table([m for m in loaded.manifests if not m.origin.is_operand], self.release)
        if not is_full_payload and not gates.complete and self.index:
            gates = indexed_gates(self.index)
        return Contents(files, loaded, around, with_new_gates(gates, self.release), is_full_payload)

    def _with_variants(self, files: list[SourceFile]) -> list[SourceFile]:
        """A template becomes one file for each way in which it renders. The further ones come after all others."""
        first, further = [], []
        for file in files:
            dialects = self._dialects_of(file)
            if len(dialects) > 1:
                file, *others = (file.replace(dialect=one, decoded=decode(file.data, one)) for one in dialects)
                further += others
            first.append(file)
        return first + further

    def _dialects_of(self, file: SourceFile) -> list[Dialect]:
        if file.dialect.template and re.search(_TESTS_PROFILE, file.data):
            return [file.dialect._replace(profile=profile) for profile in self.release.profiles]
        if file.origin.is_operand:
            return [
                file.dialect._replace(variant=number) for number in range(len(variants_of(file.data, file.dialect)))
            ]
        return [file.dialect]


def is_mostly_named_for_cvo(files: Sequence[SourceFile]) -> bool:
    own = [file for file in files if not file.origin.is_operand]
    return 2 * sum(f"_{CVO}_" in file.name for file in own) > sum(file.loaded for file in own)

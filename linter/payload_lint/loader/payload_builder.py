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
    replaced_files,
    rest_of_index,
    seems_complete,
)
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
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.model.manifest.gate_table import read_gate_table
from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.loading import Loaded, load_manifests, load_order, outline
from payload_lint.model.manifest.manifest import SCC, Manifest
from payload_lint.read.files.decoding import decode_all
from payload_lint.read.files.inputs import as_shipped
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile
from payload_lint.read.yaml.decode import decode, variants_of
from payload_lint.read.yaml.decoded_files import DecodedFiles
from payload_lint.read.yaml.documents import Dialect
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
    has_all_component_files: bool = False
    dropped: frozenset[Identity] = frozenset()
    listed_as: str = ""  # the name under which the release has a component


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
        files = self._decoded(files)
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
        return self._load(files, selection, is_full_payload=True)

    def component(
        self, files: list[SourceFile], name: str | None, host: list[SourceFile] | None = None, declared: bool = True
    ) -> Contents:
        """A component, amid the release index or among the `owned` files of a host payload."""
        if name == CVO or _mostly_named_for_cvo(files):
            name = name or CVO
            files = [file if file.origin.is_operand else file.as_cvos_own() for file in files]
        files = self._decoded(files)
        host_objects = outline(host or [])
        if host:
            known = holdings((manifest.file.component, manifest.identity) for manifest in host_objects)
        else:
            known = index_holdings(self.index)
        linted = {manifest.identity for manifest in outline(files)}
        name = name or infer_component(linted, known)
        listed_as = name
        if name not in known:  # an image may have been renamed
            listed_as = infer_component(linted, known)
        listed = known.get(listed_as, set())
        is_main = is_main_directory(linted, listed)
        files = as_shipped(files, name)

        if host:
            gone = replaced_files(host, host_objects, files, linted, is_main)
            contents = self.full_payload([*files, *(file for file in host if file not in gone)])
            return contents._replace(listed_as=listed_as)
        selection = rest_of_index(self.index, linted, listed_as, is_main) if self.index else {}
        contents = self._load(files, selection, is_full_payload=False)._replace(listed_as=listed_as)
        if seems_complete(linted, listed, declared):
            return contents._replace(has_all_component_files=True, dropped=frozenset(listed - linted))
        return contents

    def _decoded(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        dialect = Dialect(self.release.has("comments-separate"), self.release.has("template-has-images"))
        return decode_all(files, dialect, self._decoded_files, self._progress)

    def _load(self, files: list[SourceFile], selection: Selection, is_full_payload: bool) -> Contents:
        files = self._with_variants(files)
        sizes = {file: len(file.decoded.documents) for file in files}
        starts = load_order(sizes | {file: len(entries) for file, entries in selection.items()})
        loaded = load_manifests(files, self.release, starts)
        around = list(indexed_manifests(self.index, selection, starts)) if self.index else []
        gates = read_gate_table([m for m in loaded.manifests if not m.origin.is_operand], self.release)
        if not is_full_payload and not gates.complete and self.index:
            gates = indexed_gates(self.index)
        declared = frozenset(self.release.names("feature_gates")) - gates.known
        return Contents(files, loaded, around, gates._replace(declared=declared), is_full_payload)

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


def _mostly_named_for_cvo(files: list[SourceFile]) -> bool:
    own = [file for file in files if not file.origin.is_operand]
    return 2 * sum(f"_{CVO}_" in file.name for file in own) > sum(file.loaded for file in own)

"""Fits a component into the rest of a release. What the release has of the component itself is its past."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from payload_lint.config.file import Config
from payload_lint.loader.ownership import CVO
from payload_lint.loader.payload_builder import Contents, PayloadBuilder, is_mostly_named_for_cvo
from payload_lint.loader.recognition import (
    Match,
    holdings,
    holds_most,
    index_holdings,
    is_main_directory,
    recognise,
    suggested_names,
)
from payload_lint.loader.sides import repository_of
from payload_lint.model.component import ComponentFacts
from payload_lint.model.index.entries import IndexEntry, identity_of, indexed_manifests, select_entries
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.loading import outline
from payload_lint.model.manifest.manifest import CRD, Manifest
from payload_lint.read.files.inputs import Input, as_shipped
from payload_lint.read.files.source import SourceFile


class PlacedComponent(NamedTuple):
    """A component amid the rest of its release. `load` gives its contents, with some files put back.

    `changed` are the files of the base of --since that the change removes, renames or edits. `presumed_own` are the
    files that were taken out of the payload around it, though it is only a guess that they were this component's.
    """

    load: Callable[[Sequence[SourceFile]], Contents]
    facts: ComponentFacts
    changed: Sequence[SourceFile] = ()
    presumed_own: Sequence[SourceFile] = ()


class ComponentLoader:
    """Places a component amid the release index, or among the owned files of a `host` payload.

    `base_files` are the component's files at the base of --since.
    """

    def __init__(
        self,
        builder: PayloadBuilder,
        config: Config,
        inputs: Input,
        base_files: Sequence[SourceFile] = (),
        host: Sequence[SourceFile] = (),
    ) -> None:
        self._builder = builder
        self._config = config
        self._is_declared = inputs.declared
        self._given_name = config.options.component
        if self._given_name is None and is_mostly_named_for_cvo(inputs.files):
            self._given_name = CVO
        self._files = builder.decoded_component(inputs.files, self._given_name)
        self._base_files = builder.decoded_component(base_files, self._given_name)
        self._linted = {manifest.identity for manifest in outline(self._files)}
        self._at_base = {manifest.identity for manifest in outline(self._base_files)}
        self._host = host
        self._host_objects = outline(host)
        if host:
            self._known = holdings((manifest.file.component, manifest.identity) for manifest in self._host_objects)
        else:
            self._known = index_holdings(builder.index)

    def place(self, released: Iterable[set[Identity]]) -> PlacedComponent:
        """`released` gives the component's objects in each release that clusters update from."""
        earlier = chain([self._at_base] if self._at_base else [], released)
        names = suggested_names(self._files, repository_of(self._config), self._builder.release)
        match = recognise(self._given_name, self._linted, earlier, names, self._known)
        name = self._given_name or match.listed_as
        files, base_files = as_shipped(self._files, name), as_shipped(self._base_files, name)
        facts = self._facts(match)
        placed = self._in_host(files, facts) if self._host else self._in_index(files, facts)
        past = [*self._builder.manifests_in(base_files), *placed.facts.past]
        return placed._replace(facts=facts._replace(past=past), changed=self._changed(base_files, files, facts))

    def _changed(
        self, base_files: list[SourceFile], files: list[SourceFile], facts: ComponentFacts
    ) -> list[SourceFile]:
        """What a broken file shipped is unknown, and what another component has taken over is not gone."""
        unchanged = {(file.name, file.data) for file in files}
        broken = {file.name for file in files if file.decoded.problems}
        of_others = set().union(*(objects for name, objects in self._known.items() if name != facts.listed_as))
        taken_over = {one for one in self._at_base - self._linted if one in of_others or facts.has_moved(one)}
        changed = [f for f in base_files if f.loaded and (f.name, f.data) not in unchanged and f.name not in broken]
        return [_without(file, taken_over) for file in changed]

    def _facts(self, match: Match) -> ComponentFacts:
        """What the files lack was dropped if they are whole, or had it at the base.

        If they are only the main directory, the same goes for all but CRDs, which Dockerfiles often add from vendor/.
        """
        listed = self._known.get(match.listed_as, set())
        is_whole = self._is_declared and match.is_sure
        seems_whole = is_whole or holds_most(match.objects, listed, 0.75)
        stand_ins = listed - self._linted - self._at_base
        if is_whole:
            stand_ins = set()
        elif is_main_directory(match.objects, listed):
            stand_ins = {identity for identity in stand_ins if identity.kind == CRD}
        facts = ComponentFacts(match.listed_as, is_whole, seems_whole, moved=self._config.moved)
        return facts._replace(stand_ins=frozenset(one for one in stand_ins if not facts.has_moved(one)))

    def _in_index(self, files: list[SourceFile], facts: ComponentFacts) -> PlacedComponent:
        index = self._builder.index
        if index is None:
            return PlacedComponent(lambda more: self._builder.load([*files, *more]), facts)

        def is_past(file: IndexEntry, entry: IndexEntry) -> bool:
            return file["component"] == facts.listed_as and not self._is_still_provided(identity_of(entry), facts)

        def stays(file: IndexEntry, entry: IndexEntry) -> bool:
            return identity_of(entry) not in self._linted and not is_past(file, entry)

        selection = select_entries(index, stays)
        past = list(indexed_manifests(index, select_entries(index, is_past), {}))
        return PlacedComponent(lambda more: self._builder.load([*files, *more], selection), facts._replace(past=past))

    def _in_host(self, files: list[SourceFile], facts: ComponentFacts) -> PlacedComponent:
        own = [manifest for manifest in self._host_objects if manifest.file.component == facts.listed_as]
        superseded = [manifest for manifest in own if not self._is_still_provided(manifest.identity, facts)]
        names = {file.name for file in files if file.loaded and not file.origin.is_operand}
        surely_gone = {file for file in self._host if file.name in names}
        surely_gone |= {manifest.file for manifest in superseded if self._is_surely_own(manifest)}
        gone = surely_gone | {manifest.file for manifest in superseded}
        others = [file for file in self._host if file not in gone]
        return PlacedComponent(
            lambda more: self._builder.full_payload([*files, *more, *others]),
            facts._replace(past=self._builder.manifests_in([file for file in self._host if file in gone])),
            presumed_own=[file for file in self._host if file in gone and file not in surely_gone],
        )

    def _is_still_provided(self, identity: Identity, facts: ComponentFacts) -> bool:
        """Whether the release's copy of one of the component's objects stands for a file that is not at hand."""
        return identity not in self._linted and (identity in facts.stand_ins or facts.has_moved(identity))

    def _is_surely_own(self, manifest: Manifest) -> bool:
        """A payload shows who shipped a file only by the prefix that oc gives some."""
        has_prefix = manifest.file.name.startswith(f"0000_50_{manifest.file.component}_")
        return has_prefix or manifest.identity in self._linted or manifest.identity in self._at_base


def _without(file: SourceFile, identities: set[Identity]) -> SourceFile:
    chunks = {manifest.chunk for manifest in outline([file]) if manifest.identity in identities}
    documents = [document for document in file.decoded.documents if document.chunk not in chunks]
    return file.replace(decoded=file.decoded._replace(documents=documents))

"""Everything that rules see: the objects, the CVO's view of them, and what follows from both."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from typing import Any, Final, TypeVar

from payload_lint.model.component import NO_COMPONENT, ComponentFacts
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.cvo import CvoView, PreviousRelease
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.loading import Loaded
from payload_lint.model.manifest.manifest import Manifest, are_alternatives, from_files, in_load_order
from payload_lint.model.manifest.overrides import Override
from payload_lint.model.needs.needs import Need, hard_needs_of, needs_of
from payload_lint.model.needs.providers import Providers
from payload_lint.model.needs.unmet import UnmetNeed, find_unmet
from payload_lint.model.objects import Objects
from payload_lint.model.schema.kinds import Kinds
from payload_lint.model.schema.violations import SchemaViolation, find_violations
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile
from payload_lint.util.grouping import grouped

T = TypeVar("T")


class Payload(Objects):
    """A payload; or a component or a bundle, with the entries of the release index `around` it.

    `files` and `manifests` are all that was read, whether or not it is checked. It `is_full_payload` if nothing that
    ships can be missing from it. It `has_all_component_files` if the linted files seem to be all of their `component`.
    That is a guess, unless a config or a Dockerfile has declared the files: only then it `surely_has_all_files`.

    Its objects are fixed once it is built. Analyses of them are worked out on first use, and kept.
    """

    def __init__(
        self,
        solver: Solver,
        files: Sequence[SourceFile],
        loaded: Loaded,
        around: Iterable[Manifest],
        is_full_payload: bool,
        *,
        overrides: list[Override] | None = None,
        starts: "Sequence[PreviousRelease[Payload]]" = (),
        existed_before: Callable[[Identity], bool] = lambda target: True,
        component: ComponentFacts = NO_COMPONENT,
    ) -> None:
        self.release: Final = solver.release
        self.solver: Final = solver
        self.files: Final = files
        self.manifests: Final = in_load_order(loaded.manifests)
        self.is_full_payload: Final = is_full_payload
        self.has_all_component_files: Final = is_full_payload or component.seems_whole
        self.surely_has_all_files: Final = is_full_payload or component.is_whole
        self.component: Final = component
        self._index_entries = list(around)
        self.operands: Final = [manifest for manifest in self.manifests if manifest.origin.is_operand]
        self.cvo: Final[CvoView[Payload]] = CvoView(
            self.release, loaded, self._index_entries, overrides, starts, existed_before
        )
        self.not_for_cvo: Final = [manifest for manifest in self.manifests if not manifest.origin.is_for_cvo]
        super().__init__([*self.cvo.manifests, *self.not_for_cvo], self._index_entries)
        self.kinds: Final = Kinds(self.release, self.with_index)
        self.providers: Final = Providers(self.release, self.with_index)
        self._needs: dict[Manifest, list[Need]] = {}
        self._analyses: dict[object, Any] = {}

    @property
    def tombstones(self) -> list[Manifest]:
        """The checked manifests that delete their objects."""
        return self.cvo.tombstones

    @cached_property
    def without_operands(self) -> "Payload":
        """What a rule sees if it does not check operands."""
        files = [file for file in self.files if not file.origin.is_operand]
        if len(files) == len(self.files):
            return self
        return self._rebuilt(self.solver, files)

    def on_cluster(self, cluster: Cluster) -> "Payload":
        """The same objects, judged on one cluster only."""
        return self._rebuilt(Solver(self.release, self.solver.gates, cluster), self.files)

    def _rebuilt(self, solver: Solver, files: Sequence[SourceFile]) -> "Payload":
        kept = set(files)
        manifests = [manifest for manifest in self.manifests if manifest.file in kept]
        return Payload(
            solver,
            files,
            Loaded(manifests, [one for one in self.cvo.rejected if one.at.source.file in kept]),
            self._index_entries,
            self.is_full_payload,
            overrides=self.cvo.overrides,
            starts=self.cvo.starts,
            existed_before=self.cvo.existed_before,
            component=self.component,
        )

    def find_cluster(self, *manifests: Manifest, without: Iterable[Manifest] = ()) -> Cluster | None:
        """The smallest cluster that gets all of these manifests and none of `without`, if there is one."""
        if are_alternatives(manifests):
            return None
        return self.solver.find_cluster((m.condition for m in manifests), (m.inclusion.as_provider for m in without))

    def needs(self, manifest: Manifest) -> list[Need]:
        """Everything that a manifest cannot do without."""
        if manifest not in self._needs:
            self._needs[manifest] = list(needs_of(manifest, self.kinds))
        return self._needs[manifest]

    @cached_property
    def needed_by(self) -> dict[Identity, list[Need]]:
        """The needs that name each object or kind."""
        return grouped((need for m in self.checked for need in self.needs(m)), lambda need: need.target)

    @cached_property
    def unmet_needs(self) -> list[UnmetNeed]:
        """Every need for an object or a kind that some cluster does not meet, unless a tombstone is the cause."""
        needs = (need for manifest in self.checked for need in self.needs(manifest) if not need.key)
        return [unmet for need in needs for unmet in find_unmet(need, self.providers, self.solver)]

    @cached_property
    def past(self) -> Providers:
        """What the component provided before: in the index, in the payload around it, or at the base of --since."""
        return Providers(self.release, self.component.past)

    @cached_property
    def of_others(self) -> list[Manifest]:
        """The index entries of other components. An object that this one shipped may be credited to another."""
        once_own = {manifest.identity for manifest in self.component.past}
        others = (entry for entry in self._index_entries if entry.file.component != self.component.listed_as)
        return [entry for entry in others if entry.identity not in once_own]

    @cached_property
    def needs_of_others(self) -> list[Need]:
        """The hard needs of other components' index entries, for what this component provided before or deletes."""
        if self.is_full_payload:
            return []
        needs = (need for manifest in self.of_others for need in hard_needs_of(manifest, self.kinds))
        return [need for need in needs if self.past.manifests(need.target) or self._is_deleted_here(need.target)]

    def _is_deleted_here(self, target: Identity) -> bool:
        return bool(from_files(self.providers.tombstones(target)))

    @cached_property
    def broken_files(self) -> list[SourceFile]:
        """The manifest files that do not load in full."""
        broken = {rejected.at.source.file for rejected in self.cvo.rejected}
        broken.update(manifest.file for manifest in self.manifests if ("metadata",) in manifest.repeated)
        return [file for file in self.files if file.loaded and (file.decoded.problems or file in broken)]

    @cached_property
    def violations(self) -> list[SchemaViolation]:
        """Where the checked manifests break their schemas."""
        return list(find_violations(self.checked, self.kinds, self.solver, self.image_references(in_repo=True)))

    def image_references(self, in_repo: bool) -> ImageReferences | None:
        """The `image-references` file of the linted component if `in_repo`, and otherwise that of the payload."""
        return self._image_references.get(in_repo)

    @cached_property
    def _image_references(self) -> dict[bool, ImageReferences]:
        files = [file for file in self.files if file.name == IMAGE_REFERENCES and file.decoded.documents]
        return {file.origin.is_source: ImageReferences(first_document(file)) for file in files}


def once_per_payload(analyse: Callable[[Payload], T]) -> Callable[[Payload], T]:
    """Decorates an analysis that several rules share, so that it runs once for each payload."""

    @wraps(analyse)
    def cached(payload: Payload) -> T:
        if analyse not in payload._analyses:
            payload._analyses[analyse] = analyse(payload)
        result: T = payload._analyses[analyse]
        return result

    return cached


def is_bundle(payload: Payload) -> bool:
    """Whether the objects are those of one OLM bundle, which never shares a Payload with other files."""
    return any(file.origin.is_bundle for file in payload.files[:1])


def earlier_payloads(payload: Payload) -> list[Payload]:
    """Everything that clusters update from, in one step or in several."""
    chains = ((*start.earlier, start) for start in payload.cvo.starts)
    return list(dict.fromkeys(start.payload for chain in chains for start in chain))

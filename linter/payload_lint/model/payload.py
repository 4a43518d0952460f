"""Everything that rules see: the manifests under test, what surrounds them, and what follows from both."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from operator import attrgetter
from typing import Any, Final, NamedTuple, TypeVar

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.loading import Loaded
from payload_lint.model.manifest.manifest import BINDINGS, Manifest
from payload_lint.model.manifest.overrides import Override
from payload_lint.model.needs.needs import Need, accounts_of, needs_of
from payload_lint.model.needs.providers import Providers
from payload_lint.model.needs.unmet import UnmetNeed, find_unmet
from payload_lint.model.order.graph import Mode, TaskGraph
from payload_lint.model.schema.kinds import Kinds
from payload_lint.model.schema.violations import SchemaViolation, find_violations
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped

T = TypeVar("T")


class Previous(NamedTuple):
    """What clusters update from. `same_minor` is None if we cannot tell which release that is."""

    payload: "Payload"
    same_minor: bool | None


class Payload:
    """A payload, or a component with the rest of the release around it. It does not change once it is built.

    `files` and `manifests` are what was read in full. `checked` is the manifests less those that are excluded on
    purpose, and is made up of `live` and `tombstones`. `with_index` adds to it the entries of the release index. All
    are in load order. A payload is `complete` if nothing that ships can be missing from it.

    `existed_before` says whether clusters that update already have an object or kind; where that is not known, they
    do. A component is `whole` if the index shows that its files are all there; `dropped` is then what the index
    credits to it, and its files no longer hold.
    """

    def __init__(
        self,
        solver: Solver,
        files: Sequence[SourceFile],
        loaded: Loaded,
        around: Iterable[Manifest],
        complete: bool,
        *,
        overrides: list[Override] | None = None,
        previous: Previous | None = None,
        existed_before: Callable[[Identity], bool] = lambda target: True,
        whole: bool = False,
        dropped: frozenset[Identity] = frozenset(),
    ) -> None:
        self.release: Final = solver.release
        self.solver: Final = solver
        self.files: Final = files
        self.complete: Final = complete
        self.overrides: Final = overrides
        self.previous: Final = previous
        self.existed_before: Final = existed_before
        self.whole: Final = whole or complete
        self.dropped: Final = dropped
        self.rejected: Final = loaded.rejected
        self.manifests: Final = _in_load_order(loaded.manifests)
        self.checked: Final = _meant_for_clusters(self.manifests, self.release)
        self.with_index: Final = _in_load_order([*self.checked, *around])
        self.live: Final = [manifest for manifest in self.checked if not manifest.tombstone]
        self.tombstones: Final = [manifest for manifest in self.checked if manifest.tombstone]
        self.kinds: Final = Kinds(self.release, self.with_index)
        self.providers: Final = Providers(self.release, self.with_index)
        self._needs: dict[Manifest, list[Need]] = {}
        self._among: dict[tuple[str, tuple[str, ...]], list[Manifest]] = {}
        self._analyses: dict[object, Any] = {}

    def of_kind(self, *kinds: str) -> list[Manifest]:
        """The live manifests of some kinds, in load order. Write a kind as `Kind`, or as `Kind.group`."""
        return _of_kind(self._live_by_kind, kinds)

    def all_of_kind(self, *kinds: str) -> list[Manifest]:
        """The live manifests and index entries of some kinds, in load order."""
        return _of_kind(self._all_by_kind, kinds)

    @cached_property
    def _live_by_kind(self) -> dict[str, list[Manifest]]:
        return grouped(self.live, attrgetter("kind"))

    @cached_property
    def _all_by_kind(self) -> dict[str, list[Manifest]]:
        return grouped([m for m in self.with_index if not m.tombstone], attrgetter("kind"))

    @cached_property
    def variants(self) -> dict[Identity, list[Manifest]]:
        """Every manifest of each identity, tombstones and index entries included."""
        return grouped(self.with_index, lambda manifest: manifest.identity)

    @cached_property
    def in_namespace(self) -> dict[str, list[Manifest]]:
        """The live manifests and index entries of each namespace."""
        return grouped((m for m in self.with_index if not m.tombstone), lambda manifest: manifest.namespace)

    def live_variants(self, identity: Identity) -> list[Manifest]:
        """The manifests and index entries of an object that are not tombstones."""
        return [manifest for manifest in self.variants.get(identity, []) if not manifest.tombstone]

    def among(self, namespace: str, *kinds: str) -> list[Manifest]:
        """The live manifests and index entries of some kinds in a namespace."""
        if (namespace, kinds) not in self._among:
            self._among[namespace, kinds] = [m for m in self.in_namespace.get(namespace, []) if m.is_a(*kinds)]
        return self._among[namespace, kinds].copy()

    @cached_property
    def in_component(self) -> dict[str, list[Manifest]]:
        """The live manifests of each component."""
        return grouped(self.live, lambda manifest: manifest.file.component)

    @cached_property
    def bindings(self) -> dict[Identity, list[Manifest]]:
        """The live bindings of each ServiceAccount."""
        found: dict[Identity, list[Manifest]] = {}
        for binding in self.of_kind(*BINDINGS):
            for account in dict.fromkeys(account for _, account in accounts_of(binding)):
                found.setdefault(account, []).append(binding)
        return found

    def find_cluster(self, *manifests: Manifest, without: Iterable[Manifest] = ()) -> Cluster | None:
        """The smallest cluster that gets all of these manifests and none of `without`, if there is one."""
        return self.solver.find_cluster((m.condition for m in manifests), (m.inclusion.offered for m in without))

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
    def broken_files(self) -> list[SourceFile]:
        """The manifest files that do not load in full."""
        broken = {rejected.at.source.file for rejected in self.rejected}
        broken.update(manifest.file for manifest in self.manifests if ("metadata",) in manifest.repeated)
        return [file for file in self.files if file.loaded and (file.decoded.problems or file in broken)]

    @cached_property
    def graphs(self) -> dict[Mode, TaskGraph]:
        """The task graph of each mode, over the manifests of all clusters."""
        modes: tuple[Mode, ...] = ("install", "update")
        return {mode: TaskGraph(self.with_index, mode) for mode in modes}

    @cached_property
    def violations(self) -> list[SchemaViolation]:
        """Where the checked manifests break their schemas."""
        return list(find_violations(self.checked, self.kinds, self.solver))

    def image_references(self, in_repo: bool) -> ImageReferences | None:
        """The `image-references` file of the linted component if `in_repo`, and otherwise that of the payload."""
        return self._image_references.get(in_repo)

    @cached_property
    def _image_references(self) -> dict[bool, ImageReferences]:
        files = [f for f in self.files if f.name == IMAGE_REFERENCES and f.decoded.documents]
        return {file.in_repo: ImageReferences(first_document(file)) for file in files}


def once_per_payload(analyse: Callable[[Payload], T]) -> Callable[[Payload], T]:
    """Decorates an analysis that several rules share, so that it runs once for each payload."""

    @wraps(analyse)
    def cached(payload: Payload) -> T:
        if analyse not in payload._analyses:
            payload._analyses[analyse] = analyse(payload)
        result: T = payload._analyses[analyse]
        return result

    return cached


def _meant_for_clusters(manifests: list[Manifest], release: Release) -> list[Manifest]:
    """Leaves out what is excluded on purpose, and a variant for an unused profile beside one for the real profile."""
    kept = [manifest for manifest in manifests if not manifest.excluded_on_purpose]
    suspects = {m.identity for m in kept if m.excluded_by_mistake}
    twins = grouped((m for m in kept if m.identity in suspects), lambda manifest: manifest.identity)

    def is_spare(manifest: Manifest) -> bool:
        named, unused = manifest.inclusion.actual.profiles, release.names("unused_profiles")
        if not named or not named.issubset(unused):
            return False
        real = {
            p
            for twin in twins[manifest.identity]
            for p in twin.inclusion.actual.profiles or ()
            if p in release.profiles
        }
        meant = {name in release.names("unused_profiles", hosted=True) for name in named}
        return meant <= {release.is_hosted(profile) for profile in real}

    return [manifest for manifest in kept if not (manifest.excluded_by_mistake and is_spare(manifest))]


def _of_kind(by_kind: dict[str, list[Manifest]], kinds: tuple[str, ...]) -> list[Manifest]:
    names = dict.fromkeys(kind.partition(".")[0] for kind in kinds)
    return _in_load_order(m for name in names for m in by_kind.get(name, []) if m.is_a(*kinds))


def _in_load_order(manifests: Iterable[Manifest]) -> list[Manifest]:
    return sorted(manifests, key=attrgetter("order"))

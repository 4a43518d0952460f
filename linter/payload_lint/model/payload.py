"""Everything that rules see: the manifests under test, what surrounds them, and what follows from both."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.loading import Loaded
from payload_lint.model.manifest.manifest import BINDINGS, CRD, Manifest
from payload_lint.model.manifest.overrides import Override
from payload_lint.model.needs.needs import Need, accounts_of, needs_of
from payload_lint.model.needs.providers import Providers
from payload_lint.model.needs.unmet import UnmetNeed, unmet_conditions
from payload_lint.model.order.deadlocks import Deadlock, Step, confirmed, possible_deadlocks
from payload_lint.model.order.graph import Mode, TaskGraph
from payload_lint.model.schema.kinds import Kinds
from payload_lint.model.schema.violations import SchemaViolation, find_violations
from payload_lint.model.workloads.operators import operator_needs
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile
from payload_lint.util.grouping import grouped

_PROVIDING_KINDS = {"Secret": ["Secret", "Service", "CredentialsRequest"]}


class Previous(NamedTuple):
    """What clusters update from. `same_minor` is None if we cannot tell which release that is."""

    payload: "Payload"
    same_minor: bool | None


class Payload:
    """A payload, or a component with the rest of the release around it.

    `files` and `manifests` are what was read in full. `with_index` adds the entries of the release index, drops what is
    excluded_on_purpose, and is in load order. A payload is `complete` if nothing that ships can be missing from it.
    """

    def __init__(
        self, solver: Solver, files: Sequence[SourceFile], loaded: Loaded, around: Iterable[Manifest], complete: bool
    ) -> None:
        self.release = solver.release
        self.solver = solver
        self.files = files
        self.complete = complete
        self.manifests, self.rejected = loaded
        everything = sorted(
            [*loaded.manifests, *around], key=lambda m: (not m.file.from_cvo, m.file.name.encode(errors="replace"))
        )
        for order, manifest in enumerate(everything):
            manifest.order = order
        self.manifests.sort(key=lambda manifest: manifest.order)
        self.with_index = [manifest for manifest in everything if not manifest.excluded_on_purpose]
        self.checked = [manifest for manifest in self.manifests if not manifest.excluded_on_purpose]
        self.live = [manifest for manifest in self.checked if not manifest.tombstone]
        self.tombstones = [manifest for manifest in self.checked if manifest.tombstone]
        self.kinds = Kinds(self.release, self.with_index)
        self.providers = Providers(self.release, self.with_index)
        self.overrides: list[Override] | None = None
        self.previous: Previous | None = None
        # Whether clusters that update already have an object or kind. Where that is not known, they do.
        self.existed_before: Callable[[Identity], bool] = lambda target: True
        # What the index credits to the linted component alone, and that its files no longer hold.
        self.dropped: frozenset[Identity] = frozenset()
        self._needs: dict[Manifest, list[Need]] = {}

    def of_kind(self, *kinds: str) -> list[Manifest]:
        """The live manifests of some well-known kinds, in load order."""
        found = [manifest for kind in kinds for manifest in self._by_kind.get(kind, []) if manifest.is_a(kind)]
        return sorted(found, key=lambda manifest: manifest.order) if len(kinds) > 1 else found

    @cached_property
    def _by_kind(self) -> dict[str, list[Manifest]]:
        return grouped(self.live, lambda manifest: manifest.kind)

    @cached_property
    def variants(self) -> dict[Identity, list[Manifest]]:
        """Every manifest of each identity, tombstones and index entries included."""
        return grouped(self.with_index, lambda manifest: manifest.identity)

    @cached_property
    def in_namespace(self) -> dict[str, list[Manifest]]:
        """The live manifests and index entries of each namespace."""
        return grouped((m for m in self.with_index if not m.tombstone), lambda manifest: manifest.namespace)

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

    def only_operators_in(self, namespace: str) -> bool:
        """Whether a namespace is an operator's own, so that all of its pods, accounts and Services should ship."""
        return (
            namespace.endswith("-operator")
            and namespace not in self.release.names("operand_namespaces")
            and any(manifest.is_a("Deployment") for manifest in self.in_namespace.get(namespace, []))
        )

    def find_cluster(self, *manifests: Manifest, without: Iterable[Manifest] = ()) -> Cluster | None:
        """The smallest cluster that gets all of these manifests and none of `without`, if there is one."""
        return self.solver.find_cluster((m.condition for m in manifests), (m.inclusion.offered for m in without))

    def needs(self, manifest: Manifest) -> list[Need]:
        if manifest not in self._needs:
            self._needs[manifest] = list(needs_of(manifest, self.kinds))
        return self._needs[manifest]

    @cached_property
    def needed_by(self) -> dict[Identity, list[Need]]:
        """The needs that name each object or kind."""
        return grouped((need for m in self.checked for need in self.needs(m)), lambda need: need.target)

    @cached_property
    def unmet_needs(self) -> list[UnmetNeed]:
        """Every unmet need. Those that a tombstone or a broken file explains are left to the rules for these."""
        return [unmet for m in self.checked for need in self.needs(m) if not need.key for unmet in self._gaps_of(need)]

    def _gaps_of(self, need: Need) -> Iterator[UnmetNeed]:
        providers, offered = self.providers.of(need.target), self.providers.conditions(need.target)
        if not self.solver.find_cluster([need.manifest.condition], offered, future_hosted=True):
            return  # as nearly all needs are: met everywhere
        deleted = [tombstone.condition for tombstone in self.providers.tombstones(need.target)]
        for cause, witness, nearest, future_hosted in unmet_conditions(
            self.solver, need.manifest.condition, offered, deleted
        ):
            if not self.may_be_unread(need.target):
                yield UnmetNeed(need, cause, witness, providers[nearest] if providers else None, future_hosted)

    def may_be_unread(self, target: Identity) -> bool:
        """Whether a manifest for an object or kind may lie in a file, or part of one, that could not be loaded."""
        if not self.broken_files:
            return False
        kinds = _PROVIDING_KINDS.get(target.kind, [target.kind]) if target.name else [CRD]
        signs = [rf"kind\W{{1,9}}(?:{'|'.join(map(re.escape, kinds))})\b", re.escape(target.name or target.kind)]
        unknown = not self.providers.of(target)  # of a file that could not be read, we assume only this much
        return any(
            all(re.search(sign.encode(errors="replace"), file.data) for sign in signs) if file.data else unknown
            for file in self.broken_files
        )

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

    def deadlocks(self, mode: Mode, already_there: Callable[[Step], bool] | None = None) -> list[Deadlock]:
        """The deadlocks of a mode. `already_there` says which providers the cluster has before the CVO starts."""

        def by_default(step: Step) -> bool:
            if mode == "update":
                return self.existed_before(step.need.target)
            return step.provider.annotations.get(keys.BOOTSTRAP_REQUIRED) == "true"

        candidates = (d for d in self._possible_deadlocks[mode] if not any(map(already_there or by_default, d.steps)))
        return list(confirmed(self.graphs[mode], candidates))

    @cached_property
    def _possible_deadlocks(self) -> dict[Mode, list[Deadlock]]:
        return {
            mode: list(possible_deadlocks(graph, self._waits, self.providers, self.solver))
            for mode, graph in self.graphs.items()
        }

    @cached_property
    def _waits(self) -> list[tuple[Manifest, Need]]:
        waits = []
        for manifest in self.checked:
            waits += [(manifest, need) for need in self.needs(manifest) if need.hard]
            if manifest.is_a("ClusterOperator"):
                waits += [(manifest, need) for need in operator_needs(self, manifest)]
        return waits

    @cached_property
    def violations(self) -> list[SchemaViolation]:
        """Where the checked manifests depart from their schemas."""
        return list(find_violations(self.checked, self.kinds, self.solver))

    def image_references(self, in_repo: bool) -> ImageReferences | None:
        """The linted component's list, or the payload's."""
        return self._image_references.get(in_repo)

    @cached_property
    def _image_references(self) -> dict[bool, ImageReferences]:
        files = [f for f in self.files if f.name == IMAGE_REFERENCES and f.decoded.documents]
        return {file.in_repo: ImageReferences(first_document(file)) for file in files}

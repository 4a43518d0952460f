"""The changes between two payloads, or two states of a component, object by object."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import product
from operator import attrgetter
from typing import Literal, NamedTuple

from payload_lint.commands.diff.fields import ALL, Comparer, lost_fields
from payload_lint.commands.diff.grants import all_grants, gained_in, makes_cluster_admin, rights_through
from payload_lint.commands.diff.reach import Clusters, Reach, shrinks_by_default
from payload_lint.loader.bundles.loading import LoadedBundle
from payload_lint.loader.bundles.replaced import counterpart
from payload_lint.loader.release_choice import stated_version
from payload_lint.loader.target import LintTarget
from payload_lint.model.conditions.condition import DEFAULT
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import BINDINGS, CRD, Manifest, from_files
from payload_lint.model.needs.needs import role_of
from payload_lint.model.payload import Payload, is_bundle
from payload_lint.model.update.effects import goes_with, restricts_others
from payload_lint.model.update.leftovers import leftovers
from payload_lint.model.update.results import MergeResult
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import listed

ChangeKind = Literal["deleted", "dropped", "retargeted", "added", "modified"]
KINDS: tuple[ChangeKind, ...] = ("deleted", "dropped", "retargeted", "added", "modified")


class Harm(IntEnum):
    """How much a change can cost, the least first."""

    NONE = 0
    ROUTINE = 1
    LEFT_BEHIND = 2
    RESTRICTS = 3
    DELETES = 4
    GRANTS_EVERYTHING = 5
    LOSES_DATA = 6
    STOPS_UPDATES = 7


class Risk(NamedTuple):
    harm: Harm = Harm.NONE
    words: str = ""


KEPT = Risk(Harm.LEFT_BEHIND, "updated clusters keep it, unmanaged")
CLUSTER_ADMIN = Risk(Harm.GRANTS_EVERYTHING, "it grants every right on the cluster")


class Change(NamedTuple):
    """One kind of change to one object. `gains` and `loses` are clusters in words."""

    kind: ChangeKind
    manifest: Manifest
    gains: str = ""
    loses: str = ""
    danger: Risk = Risk()
    fields: tuple[str, ...] = ()
    not_applied: tuple[str, ...] = ()
    grants: str = ""

    @property
    def risk(self) -> str:
        return self.danger.words

    @property
    def harm(self) -> Harm:
        return self.danger.harm


class Diff(NamedTuple):
    """`gates` has a sentence for each gate that other clusters have on. `rebuilt` counts new digests and versions."""

    old: str
    new: str
    changes: list[Change]
    gates: list[str]
    rebuilt: int
    notices: list[str]


def compare(old: LintTarget | None, new: LintTarget, names: tuple[str, str], notices: list[str]) -> Diff:
    """`old` is None if nothing shipped then."""
    comparison = _Comparison(old, new)
    changes = [change for identity in comparison.identities() for change in comparison.changes(identity)]
    changes += _changes_outside_cvo(old.payload if old else None, new.payload, comparison.comparer)
    for before, after in _paired_bundles(old.bundles if old else [], new.bundles):
        changes += _changes_outside_cvo(before, after, comparison.comparer)
    changes = list(_with_rights_of_old_roles(changes, new.payloads))
    changes.sort(key=lambda change: (-change.harm, KINDS.index(change.kind), change.manifest.identity))
    return Diff(*names, changes, list(comparison.gates()), len(comparison.comparer.rebuilt), notices)


def _with_rights_of_old_roles(changes: list[Change], payloads: list[Payload]) -> Iterator[Change]:
    """A binding also says what its role allows, unless the role is new and so has a line of its own."""
    added = {change.manifest.identity for change in changes if change.kind == "added"}
    for change in changes:
        rights = ""
        if change.grants and change.manifest.is_a(*BINDINGS) and role_of(change.manifest) not in added:
            rights = rights_through(change.manifest, payloads)
        yield change._replace(grants=f"{change.grants}, which allows {rights}") if rights else change


def _paired_bundles(
    olds: Sequence[LoadedBundle], news: Sequence[LoadedBundle]
) -> Iterator[tuple[Payload | None, Payload | None]]:
    """Each bundle's payload on both sides. If each side has only one, they are a pair whatever their names."""
    unpaired = list(olds)
    for new in news:
        like = counterpart(new.bundle, [old.bundle for old in unpaired])
        old = next((old for old in unpaired if old.bundle is like or len(olds) == len(news) == 1), None)
        if old:
            unpaired.remove(old)
        yield old.payload if old else None, new.payload
    yield from ((old.payload, None) for old in unpaired)


def _changes_outside_cvo(old: Payload | None, new: Payload | None, comparer: Comparer) -> Iterator[Change]:
    """The operator's code decides which clusters get an operand, and how it is updated. Only its text is compared.

    The same goes for a bundle's object, but OLM's update of it is known. A bundle with no objects does not load.
    """
    if any(side and is_bundle(side) and not side.manifests for side in (old, new)):
        return
    before = grouped(old.not_for_cvo if old else [], attrgetter("identity"))
    after = grouped(new.not_for_cvo if new else [], attrgetter("identity"))
    broken = {file.path for side in (old, new) if side for file in side.broken_files}
    for identity in before | after:
        olds, news = before.get(identity, []), after.get(identity, [])
        if any(manifest.file.path in broken for manifest in (*olds, *news)):
            continue
        if not new or not news:
            yield Change("dropped", olds[0])
        elif not olds:
            yield Change("added", news[0], danger=_gain_risk(news[0], new), grants=all_grants(news))
        elif is_bundle(new):
            for change in _modified_text(olds, news, new, comparer):
                yield change._replace(danger=max(change.danger, _replacement_risk(olds[-1], news[-1], new)))
        else:
            yield from _modified_text(olds, news, new, comparer)


def _replacement_risk(old: Manifest, new: Manifest, payload: Payload) -> Risk:
    refused = [str(new.at(*path)) for path in MergeResult(old, new, payload).frozen]
    if new.is_a(CRD):
        return _edit_risk([*refused, *_dropped_storage(old, new)], lost_fields(old, new), [])
    return _edit_risk(refused, [], [])


def _modified_text(
    olds: list[Manifest], news: list[Manifest], payload: Payload, comparer: Comparer
) -> Iterator[Change]:
    """Each variant that only one side has is compared with the one most like it on the other."""
    pairs = []
    for new in (new for new in news if all(new.body != old.body for old in olds)):
        pairs.append(min(((old, new) for old in olds), key=lambda pair: len(comparer.fields(*pair))))
    for old in (old for old in olds if all(old.body != new.body for new in news)):
        pairs.append(min(((old, new) for new in news), key=lambda pair: len(comparer.fields(*pair))))
    fields = dict.fromkeys(field for pair in pairs for field in comparer.fields(*pair))
    if fields:
        danger = _grant_risk(pairs, payload)
        yield Change("modified", pairs[0][1], danger=danger, fields=tuple(fields), grants=gained_in(pairs))


def _grant_risk(pairs: list[tuple[Manifest, Manifest]], payload: Payload) -> Risk:
    return CLUSTER_ADMIN if any(makes_cluster_admin(old, new, payload) for old, new in pairs) else Risk()


class _Comparison:
    def __init__(self, old: LintTarget | None, new: LintTarget) -> None:
        self.old, self.new = (old or new).payload.without_operands, new.payload.without_operands
        self.clusters = Clusters(self.old.solver, self.new.solver)
        self.comparer = Comparer([self.old, self.new], [stated_version(side.inputs) for side in (old or new, new)])
        self.before = grouped(self.old.with_index if old else [], self.new.kinds.stored_identity)
        self.after = grouped(self.new.with_index, self.new.kinds.stored_identity)
        named = (manifest.condition.capabilities for manifest in self.old.with_index)
        self._old_capabilities = set(Release(self.old.release.name).capabilities).union(*named)

    def identities(self) -> Iterator[Identity]:
        """An entry of the index counts only if both sides have it, when a gate may have retargeted it."""
        for identity in self.before | self.after:
            sides = [side.get(identity, []) for side in (self.before, self.after)]
            unread = any(
                not manifests and may_be_unread(p, identity)
                for manifests, p in zip(sides, (self.old, self.new), strict=True)
            )
            if not unread and (all(sides) or not any(m.origin.is_index for side in sides for m in side)):
                yield identity

    def changes(self, identity: Identity) -> Iterator[Change]:
        olds, old_tombstones = _live_and_deleted(self.before.get(identity, []))
        news, tombstones = _live_and_deleted(self.after.get(identity, []))
        # The index stands in for what one side lacks, and is no sign that it shipped there.
        if olds and news and olds[0].origin.is_index != news[0].origin.is_index:
            olds, news = from_files(olds), from_files(news)
        old_reach, new_reach = self.clusters.reach(olds, self.old.solver), self.clusters.reach(news, self.new.solver)
        deletes = self.clusters.reach(tombstones, self.new.solver)
        newly_deleted = self.clusters.beyond(deletes, self.clusters.reach(old_tombstones, self.old.solver))
        if newly_deleted:
            yield Change("deleted", tombstones[0], loses=newly_deleted, danger=_deletion_risk((olds or tombstones)[0]))
        # A tombstone turns on the capability that it names, and so reaches clusters without it too.
        kept = {
            s: new_reach.get(s, frozenset()) | {way.without_capabilities for way in deletes.get(s, ())}
            for s in old_reach
        }
        gains, loses = self.clusters.beyond(new_reach, old_reach), self.clusters.beyond(old_reach, kept)
        if self.new.broken_files:
            loses = ""  # the file that does not load may still ship the object to those clusters
        if olds and news:
            if loses:
                yield Change("retargeted", news[0], gains, loses, _loss(old_reach, kept, self._old_capabilities))
            elif gains:
                yield Change("retargeted", news[0], gains, danger=_gain_risk(news[0], self.new))
            yield from self._modified(olds, news)
        elif news:
            yield from self._added(news, gains)
        elif olds and not self.new.broken_files:
            yield from self._dropped(
                olds[0], loses, shrinks_by_default(old_reach, kept), has_tombstone=bool(tombstones)
            )

    def _added(self, news: list[Manifest], gains: str) -> Iterator[Change]:
        if gains:
            danger = max(_gain_risk(new, self.new) for new in news)
            yield Change("added", news[0], gains, danger=danger, grants=all_grants(news))
        elif not self.new.solver.only:
            yield Change("added", news[0], "no cluster")

    def _dropped(self, old: Manifest, loses: str, by_default: bool, has_tombstone: bool) -> Iterator[Change]:
        """Preview clusters keep the object only within a minor release, as they take no other update."""
        if loses:
            is_kept = by_default or self.old.release.version == self.new.release.version
            yield Change("dropped", old, loses=loses, danger=KEPT if is_kept else Risk())
        elif not has_tombstone and not self.new.solver.only:
            yield Change("dropped", old, loses="no cluster")

    def _modified(self, olds: list[Manifest], news: list[Manifest]) -> Iterator[Change]:
        """Variants are compared where one takes over from the other."""
        fields, kept, refused, pairs, lost = [], [], [], [], []
        for old, new in product(olds, from_files(news)):
            if _is_among(old, news) and _is_among(new, olds):
                continue
            if (len(olds) + len(news) > 2 or self.new.solver.only) and not self._succeeds(old, new):
                continue
            differing = self.comparer.fields(old, new)
            if not differing:
                continue
            fields += differing
            pairs.append((old, new))
            if new.create_only:
                kept.append("object, as it is create-only")
            elif not new.is_a("ClusterOperator"):
                result = MergeResult(old, new, self.new)
                kept += [str(leftover.old_manifest) for leftover in leftovers(result, self.new.release)]
                refused += [str(new.at(*path)) for path in result.frozen]
                if new.is_a(CRD) and self._is_updated(old):
                    lost += lost_fields(old, new)
                    refused += _dropped_storage(old, new)
        if not fields:
            return

        yield Change(
            "modified",
            news[0],
            danger=max(_grant_risk(pairs, self.new), _edit_risk(refused, lost, kept)),
            fields=tuple(dict.fromkeys(fields)),
            not_applied=tuple(dict.fromkeys(kept)),
            grants=gained_in(pairs),
        )

    def _is_updated(self, old: Manifest) -> bool:
        """Preview clusters take updates only within a minor release."""
        if self.old.release.version == self.new.release.version:
            return True
        return any(setting.feature_set == DEFAULT for setting in self.clusters.reach([old], self.old.solver))

    def _succeeds(self, old: Manifest, new: Manifest) -> bool:
        old_reach, new_reach = self.clusters.reach([old], self.old.solver), self.clusters.reach([new], self.new.solver)
        both = (
            one & other
            for setting in old_reach.keys() & new_reach.keys()
            for one in old_reach[setting]
            for other in new_reach[setting]
        )
        return any(way.gates_on.isdisjoint(way.gates_off) for way in both)

    def gates(self) -> Iterator[str]:
        """The gates that are on for other clusters now. One that has gone switches nothing."""
        old, new = self.old.solver, self.new.solver
        for gate in sorted(new.gates.known if old.gates.known else ()):
            old_reach, new_reach = (self.clusters.with_gate(gate, solver) for solver in (old, new))
            for state, clusters in (
                ("on", self.clusters.beyond(new_reach, old_reach)),
                ("off", self.clusters.beyond(old_reach, new_reach)),
            ):
                if clusters:
                    yield f"{gate} is {'now' if gate in old.gates.known else 'new, and'} {state} for {clusters}"


def _loss(old_reach: Reach, new_reach: Reach, old_capabilities: set[str]) -> Risk:
    """No cluster can have turned off a capability that is new."""
    if not shrinks_by_default(old_reach, new_reach):
        return Risk()
    added = {name for setting, name in _capabilities(new_reach) - _capabilities(old_reach) if setting in old_reach}
    if added & old_capabilities:
        names = listed(sorted(added & old_capabilities))
        return Risk(Harm.DELETES, f"an update turns {names} on, for good, wherever it is off")
    return Risk() if added else KEPT


def _capabilities(reach: Reach) -> set[tuple[object, str]]:
    return {(setting, name) for setting, ways in reach.items() for way in ways for name in way.capabilities}


def _is_among(manifest: Manifest, others: list[Manifest]) -> bool:
    return any(manifest.body == other.body for other in others)


def _dropped_storage(old: Manifest, new: Manifest) -> list[str]:
    names = {version["name"].text for version in new["spec"]["versions"]}
    stored = (version["name"].text for version in old["spec"]["versions"] if version["storage"])
    return [f"the stored version {name}" for name in stored if name not in names]


def _edit_risk(refused: list[str], lost: list[str], kept: list[str]) -> Risk:
    for harm, words, fields in (
        (Harm.STOPS_UPDATES, "the server refuses the change of", refused),
        (Harm.LOSES_DATA, "the schema no longer has", lost),
        (Harm.LEFT_BEHIND, "updated clusters keep the old", kept),
    ):
        if fields:
            return Risk(harm, f"{words} {listed(dict.fromkeys(fields), most=ALL)}")
    return Risk()


def _live_and_deleted(manifests: list[Manifest]) -> tuple[list[Manifest], list[Manifest]]:
    return [m for m in manifests if not m.tombstone], [m for m in manifests if m.tombstone]


def _deletion_risk(manifest: Manifest) -> Risk:
    also = goes_with(manifest)
    return Risk(Harm.LOSES_DATA, f"updates delete it, and {also}") if also else Risk(Harm.DELETES, "updates delete it")


def _gain_risk(manifest: Manifest, payload: Payload) -> Risk:
    if makes_cluster_admin(None, manifest, payload):
        return CLUSTER_ADMIN
    if not restricts_others(manifest):
        return Risk()
    harm = Harm.ROUTINE if manifest.is_a("NetworkPolicy", "PodDisruptionBudget") else Harm.RESTRICTS
    return Risk(harm, "it restricts other objects")

"""Which clusters go from a manifest of an earlier release to one of this, and which are left with the old object."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from payload_lint.model.conditions.condition import NONE, Cluster, Condition
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.manifest.evidence import Evidence, evidence_from
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped


class Succession(NamedTuple):
    """An old manifest and the new one that takes over from it, on a cluster that updates from `start`."""

    old: Manifest
    new: Manifest
    witness: Cluster
    start: PreviousRelease[Payload]


@once_per_payload
def deployed(before: Payload) -> dict[Identity, list[Manifest]]:
    """A start's live manifests that some cluster got, by object. Sources that predate profiles count in full."""
    live = [manifest for manifest in before.with_index if not manifest.tombstone]
    applied = [manifest for manifest in live if not manifest.excluded_by_mistake] or live
    return grouped(applied, before.kinds.stored_identity)


def deployed_variants(start: PreviousRelease[Payload], new: Manifest, payload: Payload) -> list[Manifest]:
    """The manifests with which a start shipped the same object. Either side may have given it a stray namespace."""
    identities = dict.fromkeys([payload.kinds.stored_identity(new), new.identity])
    return [old for identity in identities for old in deployed(start.payload).get(identity, [])]


def successions(payload: Payload, manifests: Iterable[Manifest]) -> Iterator[Succession]:
    for new in manifests:
        for start in payload.cvo.starts:
            for old in deployed_variants(start, new, payload):
                witness = updating_cluster(payload, start, old, [new.condition], deleted_first(new, payload))
                if witness:
                    yield Succession(old, new, witness, start)


def deleted_first(new: Manifest, payload: Payload) -> list[Condition]:
    """Where a tombstone of the object comes first, the manifest makes a new one, and meets nothing that is stored."""
    if new.tombstone:
        return []
    tombstones = payload.providers.tombstones(new.identity)
    return [t.inclusion.as_written for t in tombstones if payload.cvo.graphs["update"].precedes(t, new)]


def updating_cluster(
    payload: Payload,
    start: PreviousRelease[Payload],
    old: Manifest,
    including: Sequence[Condition] = (),
    excluding: Sequence[Condition] = (),
) -> Cluster | None:
    """A cluster that had `old`, can update, and then meets some conditions and not others.

    It keeps its profile, feature set and capabilities. Its gates may change, as features are promoted.
    """
    kept = old.condition._replace(gates_on=NONE, gates_off=NONE)
    for setting in _updatable_settings(start, payload.release):
        old_cluster = start.payload.solver.find_cluster([old.condition, setting])
        if not old_cluster:
            continue
        chosen = Condition(
            gates_on=frozenset(gate for gate, on in old_cluster.forced if on),
            gates_off=frozenset(gate for gate, on in old_cluster.forced if not on),
        )
        witness = payload.solver.find_cluster([kept, setting, chosen, *including], excluding)
        if witness:
            return witness
    return None


def _updatable_settings(start: PreviousRelease[Payload], release: Release) -> list[Condition]:
    """Each profile with each feature set that may take this update, those that surely can first."""
    names = list(release.names("feature_sets", updates=True))
    if start.same_minor is not False:
        names += [name for name in release.feature_sets if name not in names]
    return [Condition(frozenset([profile]), frozenset([name])) for name in names for profile in release.profiles]


def surely_updates(cluster: Cluster, start: PreviousRelease[Payload], release: Release) -> bool:
    """Clusters with a preview feature set take patch updates only, and none had a set that is new in this release."""
    before = release.previous or release
    return bool(start.same_minor) or cluster.feature_set in before.names("feature_sets", updates=True)


def assumption_of_update(succession: Succession, release: Release) -> str:
    """What is guessed, if `evidence_of_update` is a guess."""
    if surely_updates(succession.witness, succession.start, release):
        return ""
    return f"a cluster with the feature set {succession.witness.feature_set} can take this update"


def evidence_of_update(succession: Succession, release: Release) -> Evidence:
    """What a finding about one manifest that takes over from another rests on."""
    old, new, witness, start = succession
    if not surely_updates(witness, start, release):
        return "guess"
    if old.origin.is_index:
        return "index"
    return evidence_from(new)

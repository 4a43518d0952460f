"""Which clusters go from a manifest of the previous release to one of this, and which are left with the old object."""

from collections.abc import Iterable, Iterator, Sequence

from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.util.grouping import grouped


def deployed(payload: Payload) -> list[Manifest]:
    """The previous release's live manifests that some cluster got. Sources that predate profiles count in full."""
    live = payload.previous.payload.live if payload.previous else []
    return [manifest for manifest in live if not manifest.excluded_by_mistake] or live


def successions(payload: Payload, manifests: Iterable[Manifest]) -> Iterator[tuple[Manifest, Manifest, Cluster]]:
    """Each old manifest and the new one that replaces it, with a cluster on which that happens."""
    before = grouped(deployed(payload), payload.kinds.stored_identity)
    for new in manifests:
        for old in before.get(payload.kinds.stored_identity(new), []):
            if witness := updating_cluster(payload, old, [new.condition]):
                yield old, new, witness


def updating_cluster(
    payload: Payload, old: Manifest, including: Sequence[Condition] = (), excluding: Sequence[Condition] = ()
) -> Cluster | None:
    """A cluster that had `old`, can update, and then meets some conditions and not others.

    It keeps its profile, feature set and capabilities. Its gates may change, as features are promoted.
    """
    before, had = solver_before(payload), old.condition
    kept = had._replace(gates_on=frozenset(), gates_off=frozenset())
    for setting in updatable_settings(payload):
        if was := before.find_cluster([had, setting]):
            chosen = Condition(
                gates_on=frozenset(gate for gate, on in was.forced if on),
                gates_off=frozenset(gate for gate, on in was.forced if not on),
            )
            if witness := payload.solver.find_cluster([kept, setting, chosen, *including], excluding):
                return witness
    return None


def updatable_settings(payload: Payload) -> list[Condition]:
    """Each profile with each feature set that may take this update, those that surely can first."""
    release = payload.release
    patch = payload.previous is not None and payload.previous.same_minor is not False
    sets = dict.fromkeys([*release.names("feature_sets", updates=True), *(release.feature_sets if patch else ())])
    return [Condition(frozenset([profile]), frozenset([name])) for name in sets for profile in release.profiles]


def solver_before(payload: Payload) -> Solver:
    """The clusters of the previous release."""
    return payload.previous.payload.solver if payload.previous else payload.solver


def surely_updates(cluster: Cluster, payload: Payload) -> bool:
    """Clusters with a preview feature set take patch updates only, and none had a set that is new in this release."""
    same_minor = payload.previous is not None and payload.previous.same_minor
    before = payload.release.previous or payload.release
    return same_minor or cluster.feature_set in before.names("feature_sets", updates=True)

"""Pairs manifests with what clusters have from the previous release."""

from collections.abc import Iterable, Iterator

from payload_lint import Cluster, Condition, Manifest, Payload
from payload_lint.util.grouping import grouped


def deployed(payload: Payload) -> list[Manifest]:
    """The previous release's live manifests that some cluster got. Sources that predate profiles count in full."""
    live = payload.previous.payload.live if payload.previous else []
    return [manifest for manifest in live if not manifest.excluded_by_mistake] or live


def successions(payload: Payload, manifests: Iterable[Manifest]) -> Iterator[tuple[Manifest, Manifest, Cluster]]:
    """Each old manifest and the new one that replaces it, with a cluster on which that happens."""
    before = grouped(deployed(payload), payload.kinds.stored_identity)
    updating = Condition(feature_sets=frozenset(payload.release.names("feature_sets", updates=True)))
    maybe_same_minor = payload.previous is not None and payload.previous.same_minor is not False
    for new in manifests:
        for old in before.get(payload.kinds.stored_identity(new), []):
            witness = payload.solver.find_cluster([old.condition, new.condition, updating])
            if witness := witness or (payload.find_cluster(old, new) if maybe_same_minor else None):
                yield old, new, witness


def surely_updates(cluster: Cluster, payload: Payload) -> bool:
    """Clusters with a preview feature set take patch updates only."""
    same_minor = payload.previous is not None and payload.previous.same_minor
    return same_minor or cluster.feature_set in payload.release.names("feature_sets", updates=True)

"""Pairs manifests with what clusters have from the previous release."""

from collections.abc import Iterable, Iterator

from payload_lint import Cluster, Manifest, Payload, grouped


def deployed(payload: Payload) -> list[Manifest]:
    """The previous release's live manifests that some cluster got. Sources that predate profiles count in full."""
    live = payload.previous.payload.live if payload.previous else []
    return [manifest for manifest in live if not manifest.dormant] or live


def successions(payload: Payload, manifests: Iterable[Manifest]) -> Iterator[tuple[Manifest, Manifest, Cluster]]:
    """Each old manifest and the new one that replaces it, with a cluster on which that happens."""
    before = grouped(deployed(payload), payload.kinds.stored_identity)
    for new in manifests:
        for old in before.get(payload.kinds.stored_identity(new), []):
            if witness := payload.together(old, new):
                yield old, new, witness

"""Several files may each hold a copy of one operand, of which the operator applies one, with the files beside it."""

import os

from payload_lint.model.manifest.answers import NO, equal
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import Manifest, in_load_order
from payload_lint.model.payload import Payload, once_per_payload


def copies_beside(payload: Payload, identity: Identity, neighbour: Manifest) -> list[Manifest]:
    """The live manifests of an object that can be on a cluster with another manifest.

    If that is an operand whose own file has a copy, or else whose directory has, the other copies are alternatives.
    """
    if neighbour.origin.is_operand:
        by_place = _by_place(payload)
        for place in _places_of(neighbour):
            if (identity, place) in by_place:
                return in_load_order([*by_place.get((identity, None), []), *by_place[identity, place]])
    return payload.live_variants(identity)


def are_rivals(first: Manifest, second: Manifest) -> bool:
    """Whether they are surely two objects. Operands in different directories are mostly for different platforms."""
    if first.origin.is_operand and second.origin.is_operand:
        if os.path.dirname(first.file.path) != os.path.dirname(second.file.path):
            return False
    pairs = zip(first.identity, second.identity, strict=True)
    return any(one and other and equal(one, other) is NO for one, other in pairs)


def _places_of(operand: Manifest) -> tuple[str, str]:
    return operand.file.path, os.path.dirname(operand.file.path)


@once_per_payload
def _by_place(payload: Payload) -> dict[tuple[Identity, str | None], list[Manifest]]:
    """The CVO's manifests are under None."""
    by_place: dict[tuple[Identity, str | None], list[Manifest]] = {}
    for manifest in payload.with_index:
        if manifest.origin.is_operand:
            for place in _places_of(manifest):
                by_place.setdefault((manifest.identity, place), []).append(manifest)
        elif not manifest.tombstone:
            by_place.setdefault((manifest.identity, None), []).append(manifest)
    return by_place

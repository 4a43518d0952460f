"""What a missing object was probably meant to be, or what became of it. Such a sign makes its absence worth a word."""

from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import BINDINGS, ROLES, Manifest
from payload_lint.model.needs.needs import role_of
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.read.templates.unknowns import is_unknown

_LONGEST_NAME = 253


def shipped_before(payload: Payload) -> list[Manifest]:
    """What shipped at the base of --since, in the index, or in the release that clusters update from."""
    manifests = [*payload.component.past, *payload.component.past_operands]
    if payload.cvo.previous:
        manifests += payload.cvo.previous.payload.live
    return [manifest for manifest in manifests if not manifest.tombstone]


def is_dropped(payload: Payload, target: Identity) -> bool:
    """Whether an object that nothing provides has a tombstone, or shipped before."""
    if payload.providers.of(target):
        return False
    return bool(payload.providers.tombstones(target)) or target in _identities_before(payload)


@once_per_payload
def _identities_before(payload: Payload) -> set[Identity]:
    return {manifest.identity for manifest in shipped_before(payload)}


def unbound_namesake(payload: Payload, missing: Identity) -> Manifest | None:
    """The account or role that was probably meant by a missing one: no binding names it, and it is named alike.

    It has the same name in another namespace or as the other kind of role, or that name with a prefix or a suffix.
    """
    if missing.kind not in ("ServiceAccount", *ROLES) or not _is_placed(missing):
        return None
    kinds = ROLES if missing.kind in ROLES else (missing.kind,)
    by_name, by_part = _unbound(payload)
    namesakes = [m for m in by_name.get(missing.name, []) if m.kind in kinds and m.identity != missing]
    extended = by_part.get(missing, [])
    shortened = [m for part in _parts(missing) for m in by_name.get(part.name, []) if m.identity == part]
    return next(iter([*namesakes, *extended, *shortened]), None)


def _is_placed(identity: Identity) -> bool:
    """Whether it is not left to an operator's code where the object is."""
    return identity.kind == "ClusterRole" or bool(identity.namespace and not is_unknown(identity.namespace))


def _parts(identity: Identity) -> list[Identity]:
    """The same identity with each name that is left when words are cut from one end."""
    words = identity.name[:_LONGEST_NAME].split("-")
    names = ("-".join(part) for count in range(1, len(words)) for part in (words[:count], words[count:]))
    return [identity._replace(name=name) for name in names]


@once_per_payload
def _unbound(payload: Payload) -> tuple[dict[str, list[Manifest]], dict[Identity, list[Manifest]]]:
    """The accounts and roles that no binding names, by name and by each part of it. An aggregated role needs none."""
    bound: set[Identity | None] = {*payload.bindings, *map(role_of, payload.of_kind(*BINDINGS))}
    by_name: dict[str, list[Manifest]] = {}
    by_part: dict[Identity, list[Manifest]] = {}
    for manifest in payload.of_kind("ServiceAccount", *ROLES):
        is_aggregated = any("aggregate-to-" in key for key in manifest.labels)
        if _is_placed(manifest.identity) and not is_aggregated and manifest.identity not in bound:
            by_name.setdefault(manifest.name, []).append(manifest)
            for part in _parts(manifest.identity):
                by_part.setdefault(part, []).append(manifest)
    return by_name, by_part


def hint_for(payload: Payload, missing: Identity) -> str:
    """What a missing object was meant to be, or what became of it, to append to a message; or nothing."""
    if payload.providers.meant_by(missing):
        return payload.providers.hint(missing)
    namesake = unbound_namesake(payload, missing)
    if namesake:
        return f"; did you mean {namesake.identity.qualified}?"
    return "; it no longer ships" if is_dropped(payload, missing) else ""

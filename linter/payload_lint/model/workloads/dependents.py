"""The Deployments of other components that a change to the linted one can keep from starting."""

from collections.abc import Iterator

from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import SCC, Manifest
from payload_lint.model.needs.needs import provided_by, role_of
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.rbac import rbac_of


@once_per_payload
def dependent_workloads(payload: Payload) -> list[Manifest]:
    """The index's Deployments that rely on something which the component ships or shipped. Every pod relies on SCCs.

    There are none unless the component is whole, as what they lack may otherwise lie in another of its directories.
    """
    if payload.is_full_payload or not payload.component.is_whole:
        return []
    own = own_objects(payload)
    has_sccs = any(identity.kind == SCC for identity in own)
    indexed = [m for m in payload.of_others if m.is_a("Deployment") and not m.tombstone and m.origin.has_pod_settings]
    return [workload for workload in indexed if has_sccs or not own.isdisjoint(_relied_on(workload, payload))]


@once_per_payload
def own_objects(payload: Payload) -> set[Identity]:
    """What the component provides or deletes, and what it provided before."""
    manifests = [*payload.cvo.manifests, *payload.component.past]
    return {identity for manifest in manifests for identity in (manifest.identity, *provided_by(manifest))}


def _relied_on(workload: Manifest, payload: Payload) -> Iterator[Identity | None]:
    yield from (need.target for need in payload.needs(workload))
    for binding in rbac_of(payload).bindings_of(workload.service_account):
        yield binding.identity
        yield role_of(binding)

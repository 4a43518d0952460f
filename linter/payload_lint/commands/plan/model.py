"""What the CVO would apply on one cluster, and in what order."""

from typing import NamedTuple

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.hosted import applied_on
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.manifest.overrides import unmanaged_by
from payload_lint.model.order.graph import Mode, Node, TaskGraph
from payload_lint.model.payload import Payload


class Plan(NamedTuple):
    """`manifests` are those that the CVO's code includes, in load order, out of `total`.

    Of those, HyperShift takes the `removed` ones out of the payload before a hosted cluster's CVO reads it.
    """

    release: str
    cluster: Cluster
    mode: Mode
    manifests: list[Manifest]
    stages: list[list[Node]]
    total: int
    removed: list[Manifest]


def make_plan(payload: Payload, cluster: Cluster, mode: Mode) -> Plan:
    payload = payload.without_operands
    included = [
        manifest
        for manifest in payload.manifests
        if manifest.inclusion.as_written.holds(cluster)
        and not unmanaged_by(payload.cvo.overrides or [], manifest.identity)
    ]
    stages = TaskGraph.for_cluster(payload.manifests, cluster, mode).keep(included)
    removed = [manifest for manifest in included if not applied_on(manifest, payload.release).holds(cluster)]
    return Plan(payload.release.version, cluster, mode, included, stages, len(payload.manifests), removed)

"""The chain from a ClusterOperator to a running, scraped operator. Rules judge its links, and `why` shows them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.operators import cluster_operators_by_deployment

LinkName = Literal[
    "operator", "references", "rights", "admission", "scheduling", "container", "network", "version", "old-operator",
    "scraping",
]  # fmt: skip
FindBreaks = Callable[[Payload], Iterable[Break]]


class Link:
    """One thing that a workload needs in order to work. Calling it gives the breaks that some cluster has."""

    def __init__(self, name: LinkName, find: FindBreaks) -> None:
        self.name = name
        self._find = find
        self._once = once_per_payload(self._real_breaks)

    def __call__(self, payload: Payload) -> list[Break]:
        return self._once(payload)

    def _real_breaks(self, payload: Payload) -> list[Break]:
        return [found for found in self._find(payload) if found.witness(payload, as_written=True)]


def link(name: LinkName) -> Callable[[FindBreaks], Link]:
    """Declare a generator of breaks as a link. It runs once for each payload, however many rules ask."""
    return partial(Link, name)


def blocked_cluster_operator(
    found: Break, payload: Payload, as_written: bool = False
) -> tuple[Manifest, Cluster] | None:
    """A ClusterOperator that a break keeps from being reported, and a cluster on which it does."""
    if found.stops == "nothing":
        return None
    reported = cluster_operators_by_deployment(payload).get(found.workload, [])
    if found.workload.is_a("ClusterOperator"):
        reported = [found.workload]
    for status in reported:
        conditions = [status.inclusion.as_written]
        # On hosted clusters, some ClusterOperators are reported whatever becomes of the payload's Deployment.
        if status.name in payload.release.names("hosted_cluster_operators"):
            conditions.append(standalone(payload.release))
        witness = found.witness(payload, *conditions, as_written=as_written)
        if witness:
            return status, witness
    return None

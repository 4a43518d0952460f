"""The chain from a ClusterOperator to a running, scraped operator. The rules and `why` both read it from here."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.links.admission import admission_breaks
from payload_lint.model.workloads.links.container import container_breaks
from payload_lint.model.workloads.links.egress import egress_breaks
from payload_lint.model.workloads.links.endpoints import endpoint_breaks
from payload_lint.model.workloads.links.ingress import ingress_breaks
from payload_lint.model.workloads.links.old_operator import old_operator_breaks
from payload_lint.model.workloads.links.references import reference_breaks
from payload_lint.model.workloads.links.reporter import override_breaks, reporter_breaks
from payload_lint.model.workloads.links.rights import rights_breaks
from payload_lint.model.workloads.links.scheduling import scheduling_breaks
from payload_lint.model.workloads.links.scraping import scraping_breaks
from payload_lint.model.workloads.links.version import version_breaks
from payload_lint.model.workloads.operators import statuses

Link = Literal[
    "reporter", "override", "references", "rights", "admission", "scheduling", "container", "egress", "ingress",
    "version", "old-operator", "endpoints", "scraping",
]  # fmt: skip


def _real(find: Callable[[Payload], Iterable[Break]]) -> Callable[[Payload], list[Break]]:
    """A link's breaks that some cluster has. Each link is worked out only when it is asked for, and only once."""
    return once_per_payload(
        lambda payload: [found for found in find(payload) if found.witness(payload, as_meant=False)]
    )


_LINKS: dict[Link, Callable[[Payload], list[Break]]] = {
    "reporter": _real(reporter_breaks),
    "override": _real(override_breaks),
    "references": _real(reference_breaks),
    "rights": _real(rights_breaks),
    "admission": _real(admission_breaks),
    "scheduling": _real(scheduling_breaks),
    "container": _real(container_breaks),
    "egress": _real(egress_breaks),
    "ingress": _real(ingress_breaks),
    "version": _real(version_breaks),
    "old-operator": _real(old_operator_breaks),
    "endpoints": _real(endpoint_breaks),
    "scraping": _real(scraping_breaks),
}


def breaks(payload: Payload, *links: Link) -> Iterator[Break]:
    """The breaks in some links, for every workload."""
    return (found for link in links for found in _LINKS[link](payload))


def awaited(found: Break, payload: Payload, as_meant: bool = True) -> tuple[Manifest, Cluster] | None:
    """A ClusterOperator that a break keeps from being reported, and a cluster on which it does.

    On hosted clusters, some ClusterOperators are reported whatever becomes of the payload's Deployment.
    """
    release = payload.release
    for status in (
        [found.workload] if found.workload.is_a("ClusterOperator") else statuses(payload).get(found.workload, [])
    ):
        elsewhere = status.name in release.names("hosted_cluster_operators")
        conditions = [status.inclusion.actual, *([standalone(release)] if elsewhere else [])]
        if witness := found.witness(payload, *conditions, as_meant=as_meant):
            return status, witness
    return None

"""The chain from a ClusterOperator to a running, scraped operator. Rules judge its links, and `why` shows them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal

from payload_lint.model.conditions.condition import ALWAYS, Cluster, Condition
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.finding import Finding
from payload_lint.model.manifest.manifest import Manifest, are_alternatives
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.operators import cluster_operators_by_deployment

LinkName = Literal[
    "operator", "references", "rights", "admission", "scheduling", "container", "network", "version", "old-operator",
    "scraping",
]  # fmt: skip
FindFaults = Callable[[Payload], Iterable[Finding]]


class Link:
    """One thing that a workload needs in order to work. Calling it gives the faults that some cluster has.

    Each of its findings names a `workload`. Its `blocks` is what the fault stops if that workload is the operator of a
    ClusterOperator, which by default is both installs and updates.
    """

    def __init__(self, name: LinkName, find: FindFaults) -> None:
        self.name = name
        self._find = find
        self._once = once_per_payload(self._faults_of_real_clusters)

    def __call__(self, payload: Payload) -> list[Finding]:
        return self._once(payload)

    def _faults_of_real_clusters(self, payload: Payload) -> list[Finding]:
        faults = [fault for fault in self._find(payload) if cluster_with(fault, payload, as_written=True)]
        return [fault._replace(blocks=fault.blocks or "both") for fault in faults]


def link(name: LinkName) -> Callable[[FindFaults], Link]:
    """Declare a generator of findings as a link. It runs once for each payload, however many rules ask."""
    return partial(Link, name)


def any_one_of(manifests: Sequence[Manifest]) -> list[tuple[Manifest]]:
    """The `fixed_by` of a fault that each of some manifests would fix by itself."""
    return [(manifest,) for manifest in manifests]


def workload_of(fault: Finding) -> Manifest:
    if fault.workload is None:
        raise ValueError("a finding of a link must name its workload")
    return fault.workload


def cluster_with(fault: Finding, payload: Payload, *conditions: Condition, as_written: bool = False) -> Cluster | None:
    """The smallest cluster that has a fault, and on which some further conditions hold.

    A manifest that would fix the fault counts even if a mistake keeps it off every cluster, since that mistake is
    reported as the cause. With `as_written`, it does not count. An operator picks its operands to suit the cluster, so
    a fault that involves an operand is there only if nothing could fix it.
    """
    involved = (workload_of(fault), *fault.requires)
    if any(manifest.origin.is_operand for manifest in involved) and (fault.fixed_by or are_alternatives(involved)):
        return None
    including = [fault.within, *conditions, *(manifest.condition for manifest in involved)]
    return payload.solver.find_cluster(including, _where_fixed(fault, as_written))


def cluster_has(cluster: Cluster, fault: Finding) -> bool:
    """Whether one cluster has a fault, with every annotation read as the CVO reads it."""
    involved = (workload_of(fault), *fault.requires)
    including = [fault.within, *(manifest.inclusion.as_written for manifest in involved)]
    is_fixed = any(condition.holds(cluster) for condition in _where_fixed(fault, as_written=True))
    return all(condition.holds(cluster) for condition in including) and not is_fixed


def _where_fixed(fault: Finding, as_written: bool) -> list[Condition]:
    conditions = []
    for group in fault.fixed_by:
        condition = ALWAYS
        for manifest in group:
            condition &= manifest.inclusion.as_written if as_written else manifest.inclusion.as_provider
        conditions.append(condition)
    return conditions


def blocked_cluster_operator(
    fault: Finding, payload: Payload, as_written: bool = False
) -> tuple[Manifest, Cluster] | None:
    """A ClusterOperator that a fault keeps from being reported, and a cluster on which it does."""
    if fault.blocks == "nothing":
        return None
    workload = workload_of(fault)
    reported = cluster_operators_by_deployment(payload).get(workload, [])
    if workload.is_a("ClusterOperator"):
        reported = [workload]
    for status in reported:
        conditions = [status.inclusion.as_written]
        # On hosted clusters, some ClusterOperators are reported whatever becomes of the payload's Deployment.
        if status.name in payload.release.names("hosted_cluster_operators"):
            conditions.append(standalone(payload.release))
        witness = cluster_with(fault, payload, *conditions, as_written=as_written)
        if witness:
            return status, witness
    return None

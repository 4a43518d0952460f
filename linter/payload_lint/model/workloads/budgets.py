"""Which pods a PodDisruptionBudget covers, and whether it can ever let one be evicted."""

import math
import re

from payload_lint.model.manifest.answers import YES, all_of, equal
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.selectors import selects
from payload_lint.model.workloads.services import pods_perhaps_under
from payload_lint.util.grouping import grouped, grouped_by_each


def surely_covers(budget: Manifest, workload: Manifest) -> bool:
    """For a workload that the budget may cover."""
    is_selected = selects(budget["spec"]["selector"], workload.pod_labels.mapping)
    return all_of([equal(budget.namespace, workload.namespace), is_selected]) is YES


def _perhaps_covered(budget: Manifest, payload: Payload) -> list[Manifest]:
    """An empty selector takes every pod, and an absent one takes none."""
    selector = budget["spec"]["selector"]
    return [] if selector.value is None else pods_perhaps_under(payload, budget, selector, budget.namespace)


@once_per_payload
def budgets_by_workload(payload: Payload) -> dict[Manifest, list[Manifest]]:
    """The budgets that may cover each workload."""
    return grouped_by_each(payload.of_kind("PodDisruptionBudget"), lambda budget: _perhaps_covered(budget, payload))


def replicas_of(workload: Manifest) -> int | None:
    """None if the manifest does not say. An operator fills in the replicas that an operand leaves out."""
    count = workload["spec"]["replicas"].value
    if count is None and not workload.origin.is_operand and workload.is_a("Deployment", "StatefulSet", "ReplicaSet"):
        return 1
    return count if type(count) is int else None


def never_allows_eviction(budget: Manifest) -> Field | None:
    """The field that keeps every pod, however many there are."""
    spec = budget["spec"]
    if spec["maxUnavailable"].value in (0, "0%"):
        return spec["maxUnavailable"]
    return spec["minAvailable"] if spec["minAvailable"].value == "100%" else None


def kept_in_full(budget: Manifest, payload: Payload) -> Manifest | None:
    """A workload that has, with all the others that the budget may cover, no more pods than `minAvailable` asks for."""
    by_identity = grouped(_perhaps_covered(budget, payload), lambda workload: workload.identity)
    most = {}
    for identity, variants in by_identity.items():
        counts = [replicas_of(variant) for variant in variants]
        if None in counts:
            return None
        most[identity] = max(count or 0 for count in counts)
    most_of_all = sum(most.values())
    for workload in (variant for variants in by_identity.values() for variant in variants):
        own = replicas_of(workload) or 0
        total = most_of_all - most[workload.identity] + own
        if own and _least_available(budget["spec"]["minAvailable"], total) >= total:
            if surely_covers(budget, workload) and payload.find_cluster(budget, workload):
                return workload
    return None


def _least_available(at: Field, total: int) -> int:
    """A percentage is rounded up."""
    if re.fullmatch("[0-9]{1,3}%", at.known_text):
        return math.ceil(total * int(at.text[:-1]) / 100)
    return at.value if type(at.value) is int else 0

"""The selectors by which budgets, affinities, monitors and NetworkPolicies pick pods, and the pods that there are."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import WORKLOADS, Manifest
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.selectors import LabelValues
from payload_lint.model.workloads.services import watched_namespaces


class PodSelector(NamedTuple):
    """A label selector `at` a field of its `chooser`, for the pods of one namespace."""

    chooser: Manifest
    at: Field
    namespace: str


def pod_selectors(payload: Payload) -> Iterator[PodSelector]:
    for budget in payload.of_kind("PodDisruptionBudget"):
        yield PodSelector(budget, budget["spec"]["selector"], budget.namespace)
    for monitor in payload.of_kind("PodMonitor"):
        watched = watched_namespaces(monitor)
        if len(watched) == 1:
            yield PodSelector(monitor, monitor["spec"]["selector"], watched[0])
    for workload in payload.of_kind(*WORKLOADS):
        for _, affinity in workload.pod["affinity"].items():
            for term in affinity["requiredDuringSchedulingIgnoredDuringExecution"]:
                yield PodSelector(workload, term["labelSelector"], workload.namespace)
    for policy in payload.of_kind("NetworkPolicy"):
        yield PodSelector(policy, policy["spec"]["podSelector"], policy.namespace)
        for peer in peers_of(policy):
            named = peer["namespaceSelector"]["matchLabels"][keys.NAMESPACE_NAME].known_text
            if named or peer["namespaceSelector"].value is None:
                yield PodSelector(policy, peer["podSelector"], named or policy.namespace)


def peers_of(policy: Manifest) -> list[Field]:
    spec = policy["spec"]
    sources = [peer for rule in spec["ingress"] for peer in rule["from"]]
    return sources + [peer for rule in spec["egress"] for peer in rule["to"]]


def platform_pod_labels(namespace: str, payload: Payload) -> list[LabelValues]:
    """The labels of pods that operators run in a namespace, as far as the release data has them."""
    release = payload.release
    labels = [entry["labels"] for entry in release.entries("prometheus") if entry["namespace"] == namespace]
    return labels + [entry["labels"] for entry in release.entries("platform/dns") if namespace in entry["names"]]

"""Finds the NetworkPolicies that may select a pod, without trying each policy on each pod."""

from collections import Counter

from payload_lint.model.manifest.answers import NO, equal
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import Manifest, in_load_order
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.alternatives import copies_beside
from payload_lint.model.workloads.selectors import LabelValues
from payload_lint.read.templates.unknowns import MORE, is_unknown
from payload_lint.util.grouping import grouped


class _PoliciesOfNamespace:
    """Each policy is filed under the rarest label that it asks for, or among those that any pod may match."""

    def __init__(self, policies: list[Manifest]) -> None:
        self._for_any_pod: set[Identity] = set()
        self._by_label: dict[str, dict[str, set[Identity]]] = {}
        counts = Counter(label for policy in policies for label in _wanted_labels(policy))
        for policy in policies:
            wanted = _wanted_labels(policy)
            if wanted:
                key, value = min(wanted, key=counts.__getitem__)
                self._by_label.setdefault(key, {}).setdefault(value, set()).add(policy.identity)
            else:
                self._for_any_pod.add(policy.identity)

    def candidates(self, labels: LabelValues) -> set[Identity]:
        found = set(self._for_any_pod)
        for key in self._by_label if MORE in labels else labels:
            by_value, value = self._by_label.get(key, {}), labels.get(key, MORE)
            if is_unknown(value):
                found.update(*by_value.values())
            else:
                found.update(by_value.get(str(value), ()))
        return found


def policies_around(payload: Payload, workload: Manifest) -> list[Manifest]:
    """The policies of a workload's namespace that may select its pods.

    If the namespace has any policy, operands that allow traffic count too, wherever their namespace may be the same.
    """
    indexes, labels = _indexes(payload), workload.pod_labels.mapping
    if workload.namespace not in indexes:
        return []
    identities = indexes[workload.namespace].candidates(labels)
    for namespace in indexes if is_unknown(workload.namespace) else _unsettled_namespaces(payload):
        if not namespace or equal(namespace, workload.namespace) is not NO:
            identities |= indexes[namespace].candidates(labels)
    policies = (policy for identity in sorted(identities) for policy in copies_beside(payload, identity, workload))
    return in_load_order(policy for policy in policies if policy.namespace == workload.namespace or _allows(policy))


def _allows(policy: Manifest) -> bool:
    return policy.origin.is_operand and bool(policy["spec"]["egress"] or policy["spec"]["ingress"])


def _wanted_labels(policy: Manifest) -> list[tuple[str, str]]:
    wanted = policy["spec"]["podSelector"]["matchLabels"]
    return [(key, str(at.value)) for key, at in wanted.items() if not at.is_unknown]


@once_per_payload
def _indexes(payload: Payload) -> dict[str, _PoliciesOfNamespace]:
    by_namespace = grouped(payload.all_of_kind("NetworkPolicy"), lambda policy: policy.namespace)
    return {namespace: _PoliciesOfNamespace(policies) for namespace, policies in by_namespace.items()}


@once_per_payload
def _unsettled_namespaces(payload: Payload) -> list[str]:
    return [namespace for namespace in _indexes(payload) if not namespace or is_unknown(namespace)]

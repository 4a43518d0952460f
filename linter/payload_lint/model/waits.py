"""What the CVO waits for at each manifest, and the deadlocks that follow from that."""

from collections.abc import Callable

from payload_lint.model.admission.policies import parameter_waits
from payload_lint.model.admission.webhooks import webhook_waits
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.needs.needs import Need
from payload_lint.model.order.deadlocks import Deadlock, Step, confirmed, possible_deadlocks
from payload_lint.model.order.graph import Mode
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.operators import operator_needs


def deadlocks(payload: Payload, mode: Mode, already_there: Callable[[Step], bool] | None = None) -> list[Deadlock]:
    """The deadlocks of a mode. `already_there` says which providers the cluster has before the CVO starts."""

    def by_default(step: Step) -> bool:
        if mode == "update":
            return payload.cvo.existed_before(step.need.target)
        return step.provider.annotations.get(keys.BOOTSTRAP_REQUIRED) == "true"

    candidates = (d for d in _possible(payload)[mode] if not any(map(already_there or by_default, d.steps)))
    return list(confirmed(payload.cvo.graphs[mode], candidates))


@once_per_payload
def _possible(payload: Payload) -> dict[Mode, list[Deadlock]]:
    waits: list[tuple[Manifest, Need]] = []
    for manifest in payload.checked:
        waits += [(manifest, need) for need in payload.needs(manifest) if need.hard]
        if manifest.is_a("ClusterOperator"):
            waits += [(manifest, need) for need in operator_needs(payload, manifest)]
    waits += [(need.manifest, need) for need in payload.needs_of_others]
    waits.sort(key=lambda wait: wait[0].order)
    by_mode = {}
    for mode, graph in payload.cvo.graphs.items():
        for_admission = [*webhook_waits(payload, mode), *parameter_waits(payload, mode)]
        for_admission.sort(key=lambda wait: wait[0].order)
        by_mode[mode] = list(possible_deadlocks(graph, [*waits, *for_admission], payload.providers, payload.solver))
    return by_mode

"""Which Deployment stands behind a ClusterOperator, and so what the CVO waits for when it waits for that."""

from collections.abc import Iterator

from payload_lint.model.manifest.manifest import Manifest, run_level
from payload_lint.model.needs.needs import Need
from payload_lint.model.payload import Payload


def operators_of(payload: Payload, status: Manifest) -> list[Manifest]:
    """The variants of the Deployment that reports a ClusterOperator. No field says which it is, so we infer it.

    The candidates ship in the same component. One that is applied before the ClusterOperator is preferred, so that
    a guess never makes an order look wrong; then one that `relatedObjects` names; then the closest name.
    """
    related = {item["name"].text for item in status["status"]["relatedObjects"]}
    node = run_level(status.file.name)
    candidates = [
        deployment
        for deployment in payload.in_component.get(status.file.component, [])
        if deployment.is_a("Deployment") and payload.find_cluster(status, deployment)
    ]

    def fitness(deployment: Manifest) -> tuple[bool, ...]:
        return (
            deployment.order < status.order,
            status.name in deployment.name,
            run_level(deployment.file.name) == node,
            deployment.name in related or deployment.namespace in related,
            deployment.name.endswith("operator"),
        )

    best = max(candidates, key=fitness, default=None)
    return [deployment for deployment in candidates if best and deployment.identity == best.identity]


def operator_needs(payload: Payload, status: Manifest) -> Iterator[Need]:
    """What must be applied before a ClusterOperator can turn available."""
    for deployment in operators_of(payload, status):
        yield Need(deployment, deployment.title, deployment.identity)
        yield from (need for need in payload.needs(deployment) if not need.hard and not need.key)
        for binding in payload.bindings.get(deployment.service_account, []):
            yield Need(deployment, deployment.pod["serviceAccountName"], binding.identity)
            yield from (need for need in payload.needs(binding) if not need.hard)

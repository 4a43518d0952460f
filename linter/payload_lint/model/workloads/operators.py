"""Which Deployment reports each ClusterOperator. No field says so, and it is inferred."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.manifest.manifest import Manifest, run_level
from payload_lint.model.needs.needs import Need
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.pods import settings_of
from payload_lint.util.grouping import grouped


class Reporter(NamedTuple):
    """The variants of the likeliest Deployment, and the `others` that could be it. It is `sure` if there is a sign."""

    variants: list[Manifest]
    others: list[Manifest]
    sure: bool


class Signs(NamedTuple):
    """What suggests that a Deployment reports a ClusterOperator, the strongest first."""

    told_its_name: bool  # an argument is the ClusterOperator's name
    named_for_it: bool
    related: bool  # `relatedObjects` has the Deployment
    called_operator: bool


def signs(deployment: Manifest, status: Manifest) -> Signs:
    related = (item for item in status["status"]["relatedObjects"] if item["resource"].text == "deployments")
    return Signs(
        status.name in _arguments(deployment),
        status.name in deployment.name,
        any(item["name"].text == deployment.name for item in related),
        deployment.name.endswith("operator"),
    )


@once_per_payload
def reporters(payload: Payload) -> dict[Manifest, Reporter]:
    """Each ClusterOperator, those of the index included, with its reporter."""
    live = payload.all_of_kind("Deployment", "ClusterOperator")
    deployments = [manifest for manifest in live if manifest.kind == "Deployment"]
    components = grouped(live, lambda manifest: manifest.file.component)
    return {
        status: _reporter(status, _candidates(status, components[status.file.component], deployments), payload)
        for status in live
        if status.kind == "ClusterOperator"
    }


@once_per_payload
def statuses(payload: Payload) -> dict[Manifest, list[Manifest]]:
    """Each Deployment that is surely an operator, with the ClusterOperators that it reports."""
    found: dict[Manifest, list[Manifest]] = {}
    for status, reporter in reporters(payload).items():
        for deployment in reporter.variants if reporter.sure else ():
            found.setdefault(deployment, []).append(status)
    return found


def operators_of(payload: Payload, status: Manifest) -> list[Manifest]:
    """The variants of the Deployment that reports a ClusterOperator, where a cluster can get the two together."""
    variants = reporters(payload)[status].variants if status in reporters(payload) else []
    return [variant for variant in variants if not variant.indexed and payload.find_cluster(status, variant)]


def operator_needs(payload: Payload, status: Manifest) -> Iterator[Need]:
    """What must be applied before a ClusterOperator can turn available."""
    for deployment in operators_of(payload, status):
        yield Need(deployment, deployment.title, deployment.identity)
        yield from (need for need in payload.needs(deployment) if not need.hard and not need.key)
        for binding in payload.bindings.get(deployment.service_account, []):
            yield Need(deployment, deployment.pod["serviceAccountName"], binding.identity)
            yield from (need for need in payload.needs(binding) if not need.hard)


def _candidates(status: Manifest, component: list[Manifest], everywhere: list[Manifest]) -> list[Manifest]:
    """The component's Deployments; or if it has none, those of any image whose names point to the ClusterOperator.

    Where a component has several ClusterOperators and tells its Deployments which is theirs, only those count that
    are told this one or are named for it.
    """
    own = [manifest for manifest in component if manifest.kind == "Deployment"]
    siblings = {m.name for m in component if m.kind == "ClusterOperator"} - {status.name}
    if siblings and any(siblings & _arguments(deployment) for deployment in own):
        return [deployment for deployment in own if any(signs(deployment, status)[:3])]
    named = (f"{status.name}-operator", f"cluster-{status.name}-operator", f"openshift-{status.name}-operator")
    return own or [d for d in everywhere if d.name in named or (not status.indexed and signs(d, status).related)]


def _reporter(status: Manifest, candidates: list[Manifest], payload: Payload) -> Reporter:
    """Of the likely ones, one that comes first is preferred, so that a guess never makes an order look wrong."""
    namespaces = {item["name"].text for item in status["status"]["relatedObjects"]}

    def fitness(deployment: Manifest) -> tuple[object, ...]:
        found = signs(deployment, status)
        return (
            found.told_its_name,
            deployment.order < status.order,
            found.named_for_it,
            found.called_operator,
            found.related or deployment.namespace in namespaces,
            run_level(deployment.file.name) == run_level(status.file.name),
            -len(deployment.name),
        )

    variants: list[Manifest] = []
    for profile in payload.release.profiles:  # the hosted variant may have a name of its own
        present = [c for c in candidates if profile in (c.condition.profiles or ())]
        if present and not any(variant in present for variant in variants):
            best = max(present, key=fitness)
            variants += [candidate for candidate in candidates if candidate.identity == best.identity]
    others = [candidate for candidate in candidates if candidate not in variants]
    return Reporter(variants, others, bool(variants) and (not others or any(signs(variants[0], status))))


def _arguments(deployment: Manifest) -> set[str]:
    """The values that a Deployment's containers are given, as arguments or after the `=` of a flag."""
    settings = (at for container in deployment.containers for at in settings_of(container) if at.path[-2] == "args")
    return {at.text.rpartition("=")[2] for at in settings}

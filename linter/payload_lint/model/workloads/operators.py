"""Which workload, nearly always a Deployment, reports each ClusterOperator. No field says so, and it is inferred."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from payload_lint.model.manifest.manifest import Manifest, from_files, run_level
from payload_lint.model.needs.needs import Need
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.pods import settings_of
from payload_lint.model.workloads.rbac import Grant, Request, rbac_of
from payload_lint.util.grouping import grouped

OPERATOR_KINDS = ("Deployment", "DaemonSet", "StatefulSet")
_ALL_ABILITIES = 2


class OperatorGuess(NamedTuple):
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

    @property
    def point_to_it(self) -> bool:
        """Whether any sign is about this very ClusterOperator, and not just about being an operator."""
        return self.told_its_name or self.named_for_it or self.related


def signs(deployment: Manifest, status: Manifest) -> Signs:
    related = (item for item in status["status"]["relatedObjects"] if item["resource"].text == "deployments")
    return Signs(
        status.name in _arguments(deployment),
        status.name in deployment.name,
        any(item["name"].text == deployment.name for item in related),
        deployment.name.endswith("operator"),
    )


@once_per_payload
def operator_guesses(payload: Payload) -> dict[Manifest, OperatorGuess]:
    """Each ClusterOperator, those of the index included, with the guess at its operator."""
    live = [m for m in payload.all_of_kind(*OPERATOR_KINDS, "ClusterOperator") if not m.origin.is_operand]
    deployments = [manifest for manifest in live if manifest.kind == "Deployment"]
    components = grouped(live, lambda manifest: manifest.file.component)
    guesses = {}
    for status in (manifest for manifest in live if manifest.kind == "ClusterOperator"):
        component = components[status.file.component]
        candidates = _candidates(status, component, deployments)
        others = (m for m in component if m.kind in OPERATOR_KINDS and m.kind != "Deployment")
        candidates += [workload for workload in others if _abilities(workload, status, payload) == _ALL_ABILITIES]
        guesses[status] = _guess(status, candidates, payload)
    return guesses


def _abilities(workload: Manifest, status: Manifest, payload: Payload) -> int:
    """How many it has of the two things that an operator must have: the version, and the right to write the status."""
    if workload.origin.is_index:
        return 0
    versions = [entry["version"].text for entry in status["status"]["versions"] if entry["name"].text == "operator"]
    texts = [at.text for container in workload.containers for at in settings_of(container)]
    is_told = any(version and version in text for version in versions for text in texts)
    return is_told + bool(status_grants(payload, workload, status))


@once_per_payload
def cluster_operators_by_deployment(payload: Payload) -> dict[Manifest, list[Manifest]]:
    """Each Deployment that is surely an operator, with the ClusterOperators that it reports."""
    by_deployment: dict[Manifest, list[Manifest]] = {}
    for status, guess in operator_guesses(payload).items():
        if guess.sure:
            for deployment in guess.variants:
                by_deployment.setdefault(deployment, []).append(status)
    return by_deployment


def operators_of(payload: Payload, status: Manifest) -> list[Manifest]:
    """The variants of the Deployment that reports a ClusterOperator, where a cluster can get the two together."""
    guess = operator_guesses(payload).get(status)
    if guess is None:
        return []
    return [variant for variant in from_files(guess.variants) if payload.find_cluster(status, variant)]


def status_grants(payload: Payload, operator: Manifest, status: Manifest) -> list[Grant]:
    """Every way in which an operator may be allowed to write the status of a ClusterOperator."""
    requests = [Request(verb, status.group, "clusteroperators/status", status.name) for verb in ("update", "patch")]
    return rbac_of(payload).grants(operator.service_account, *requests)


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
    if any(siblings & _arguments(deployment) for deployment in own):
        return [deployment for deployment in own if signs(deployment, status).point_to_it]
    named = (f"{status.name}-operator", f"cluster-{status.name}-operator", f"openshift-{status.name}-operator")
    return own or [
        d for d in everywhere if d.name in named or (not status.origin.is_index and signs(d, status).related)
    ]


def _guess(status: Manifest, candidates: list[Manifest], payload: Payload) -> OperatorGuess:
    """A likely Deployment that is applied early is preferred, so that a guess never makes an order look wrong.

    It is not sure if another could do the job as well, unless only this one is told the ClusterOperator's name.
    """
    namespaces = {item["name"].text for item in status["status"]["relatedObjects"]}
    abilities = dict.fromkeys(candidates, 0)
    if len({candidate.identity for candidate in candidates}) > 1:
        abilities = {candidate: _abilities(candidate, status, payload) for candidate in candidates}

    def fitness(deployment: Manifest) -> tuple[object, ...]:
        its_signs = signs(deployment, status)
        return (
            its_signs.told_its_name,
            abilities[deployment],
            deployment.order < status.order,
            its_signs.named_for_it,
            its_signs.called_operator,
            its_signs.related or deployment.namespace in namespaces,
            run_level(deployment.file.name) == run_level(status.file.name),
            -len(deployment.name),
        )

    variants = _best_of_each_profile(candidates, payload.release.profiles, fitness)
    others = [candidate for candidate in candidates if candidate not in variants]
    if not variants or not others:
        return OperatorGuess(variants, others, bool(variants))
    its_signs = signs(variants[0], status)
    if any(abilities[other] == _ALL_ABILITIES for other in others):
        return OperatorGuess(variants, others, its_signs.told_its_name)
    return OperatorGuess(variants, others, abilities[variants[0]] == _ALL_ABILITIES or any(its_signs))


def _best_of_each_profile(
    candidates: list[Manifest], profiles: Iterable[str], fitness: Callable[[Manifest], tuple[object, ...]]
) -> list[Manifest]:
    """Every variant of the fittest candidate. A profile that has none of them, as a hosted one may, gets its own."""
    variants: list[Manifest] = []
    for profile in profiles:
        present = [c for c in candidates if profile in (c.condition.profiles or ())]
        if present and not any(variant in present for variant in variants):
            best = max(present, key=fitness)
            variants += [candidate for candidate in candidates if candidate.identity == best.identity]
    return variants


def _arguments(deployment: Manifest) -> set[str]:
    """The values that a Deployment's containers are given, as arguments or after the `=` of a flag."""
    settings = (at for container in deployment.containers for at in settings_of(container) if at.path[-2] == "args")
    return {at.text.rpartition("=")[2] for at in settings}

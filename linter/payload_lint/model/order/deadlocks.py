"""Finds the waits that the task graph can never satisfy."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.needs.needs import Need
from payload_lint.model.needs.providers import Provider, Providers
from payload_lint.model.order.graph import Mode, TaskGraph

_MOST_STEPS = 20_000  # bounds the search for cycles, which is exponential at worst


class Step(NamedTuple):
    """The CVO cannot get past `waiter` until `provider` meets `need`.

    If the waiter is a ClusterOperator, the need is one of the Deployment that reports it.
    """

    waiter: Manifest
    need: Need
    provider: Manifest


class Deadlock(NamedTuple):
    """Each step's provider is stuck behind the next step's waiter, and the last one's behind the first."""

    mode: Mode
    steps: tuple[Step, ...]
    witness: Cluster


class _Wait(NamedTuple):
    step: Step
    including: tuple[Condition, ...]
    excluding: tuple[Condition, ...]  # the providers that would end the wait


def possible_deadlocks(
    graph: TaskGraph, waits: Iterable[tuple[Manifest, Need]], providers: Providers, solver: Solver
) -> Iterator[Deadlock]:
    """The deadlocks in a graph of all clusters' manifests, on a cluster that starts with none of the providers."""
    direct: list[tuple[_Wait, ...]] = []
    parallel: list[_Wait] = []
    seen: set[object] = set()
    for waiter, need in waits:
        key = (graph.node_of(waiter), need.hard, need.target, waiter.condition, need.manifest.condition)
        if key in seen:
            continue  # the node stops at the first manifest with this need
        seen.add(key)
        for wait in _waits_for(graph, waiter, need, providers.of(need.target)):
            if graph.precedes(waiter, wait.step.provider):
                direct.append((wait,))
            else:
                parallel.append(wait)

    for cycle in [*direct, *_cycles(graph, parallel, solver.given_up)]:
        including = [condition for wait in cycle for condition in wait.including]
        excluding = [condition for wait in cycle for condition in wait.excluding]
        witness = solver.find_cluster(including, excluding)
        if witness:
            yield Deadlock(graph.mode, tuple(wait.step for wait in cycle), witness)


def _waits_for(graph: TaskGraph, waiter: Manifest, need: Need, providers: list[Provider]) -> Iterator[_Wait]:
    """A wait for each provider that does not come first. One that is behind the waiter is no help to another."""
    for provider in providers:
        manifest = provider.manifest
        if not manifest or manifest is waiter or graph.precedes(manifest, waiter):
            continue
        others = [other for other in providers if other is not provider]
        if graph.precedes(waiter, manifest):
            others = [other for other in others if not (other.manifest and graph.precedes(waiter, other.manifest))]
        including = (waiter.condition, need.manifest.condition, manifest.condition)
        yield _Wait(Step(waiter, need, manifest), including, tuple(other.condition for other in others))


def confirmed(graph: TaskGraph, deadlocks: Iterable[Deadlock]) -> Iterator[Deadlock]:
    """The deadlocks that remain in the graph of their witness, which has only that cluster's manifests.

    Of several that differ only in the variant of a provider, the first is kept.
    """
    graphs: dict[Cluster, TaskGraph] = {}
    reported = set()
    for deadlock in deadlocks:
        _, steps, cluster = deadlock
        key = frozenset((step.waiter, step.need.target) for step in steps)
        if key in reported:
            continue
        if cluster not in graphs:
            manifests = (m for stage in graph.stages for node in stage for m in node.manifests)
            graphs[cluster] = TaskGraph(
                (m for m in manifests if m.condition.without_capabilities.holds(cluster)), graph.mode
            )
        pairs = zip(steps, (*steps[1:], steps[0]), strict=True)
        if all(
            after.waiter is step.provider or graphs[cluster].precedes(after.waiter, step.provider)
            for step, after in pairs
        ):
            reported.add(key)
            yield deadlock


def _cycles(graph: TaskGraph, waits: list[_Wait], given_up: set[str]) -> Iterator[tuple[_Wait, ...]]:
    """The cycles among waits for providers in parallel nodes, each starting from its earliest wait."""
    by_node: dict[int, list[int]] = {}
    for number, wait in enumerate(waits):
        by_node.setdefault(graph.node_of(wait.step.waiter), []).append(number)
    blockers = {
        number: [
            n
            for n in by_node.get(graph.node_of(step.provider), [])
            if waits[n].step.waiter.order <= step.provider.order
        ]
        for number, (step, _, _) in enumerate(waits)
    }
    while free := [number for number, others in blockers.items() if not any(n in blockers for n in others)]:
        for number in free:
            del blockers[number]
    paths: list[tuple[int, ...]] = [(number,) for number in blockers]
    for count, path in enumerate(paths):
        if count > _MOST_STEPS:
            given_up.add(f"the search for deadlocks, after {_MOST_STEPS} chains of waits")
            return
        nodes = {graph.node_of(waits[number].step.waiter) for number in path}
        for number in blockers[path[-1]]:
            if number == path[0]:
                yield tuple(waits[n] for n in path)
            elif number > path[0] and number in blockers and graph.node_of(waits[number].step.waiter) not in nodes:
                paths.append((*path, number))

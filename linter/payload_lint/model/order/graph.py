"""The CVO's task graph: the order in which manifests are applied."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.manifest import Manifest, run_level

Mode = Literal["install", "update"]


class Node(NamedTuple):
    """Manifests that are applied one by one, stopping at the first failure. A malformed file name has no level."""

    level: str | None
    component: str
    manifests: list[Manifest]


class TaskGraph:
    """A series of stages. A stage's nodes run in parallel, once all of the stage before has succeeded.

    On update a stage is a run level; on install there is only one. In both, a Job is a stage of its own.
    """

    def __init__(self, manifests: Iterable[Manifest], mode: Mode) -> None:
        self.mode = mode
        self.stages: list[list[Node]] = []
        self._nodes: list[Node] = []
        self._places: dict[Manifest, tuple[int, int]] = {}
        last: tuple[str, str] | None = None
        barrier = True
        for manifest in manifests:
            name = run_level(manifest.file.name)
            job = manifest.kind == "Job" and manifest.api_version == "batch/v1"
            if barrier or job or name is None or name != last:
                new_level = name is None or last is None or name[0] != last[0]
                if barrier or job or (mode == "update" and new_level):
                    self.stages.append([])
                node = Node(name[0], name[1], []) if name else Node(None, manifest.file.name, [])
                place = (len(self.stages), len(self._nodes))
                self.stages[-1].append(node)
                self._nodes.append(node)
            node.manifests.append(manifest)
            self._places[manifest] = place
            last, barrier = name, job

    @classmethod
    def for_cluster(cls, manifests: Iterable[Manifest], cluster: Cluster, mode: Mode) -> "TaskGraph":
        """The graph on one cluster. Manifests that only a capability keeps out still shape it."""
        return cls((m for m in manifests if m.inclusion.as_written.without_capabilities.holds(cluster)), mode)

    def node(self, manifest: Manifest) -> Node:
        return self._nodes[self.node_of(manifest)]

    def node_of(self, manifest: Manifest) -> int:
        """A number that the manifests of one node share."""
        return self._places[manifest][1]

    def precedes(self, first: Manifest, second: Manifest) -> bool:
        """Whether `second` is not reached until `first` has succeeded."""
        a, b = self._places[first], self._places[second]
        return a[0] < b[0] or (a == b and first.order < second.order)

    def keep(self, manifests: Iterable[Manifest]) -> list[list[Node]]:
        """The stages with only these manifests left in them, and no empty node or stage."""
        kept = set(manifests)
        stages = [[n._replace(manifests=[m for m in n.manifests if m in kept]) for n in stage] for stage in self.stages]
        stages = [[node for node in stage if node.manifests] for stage in stages]
        return [stage for stage in stages if stage]


def edges(stages: list[list[Node]]) -> list[tuple[int, int]]:
    """The pairs of nodes of which the first must succeed before the second starts, numbered through all stages."""
    numbered = enumerate(position for position, stage in enumerate(stages) for _ in stage)
    groups = [[number for number, _ in group] for _, group in groupby(numbered, key=lambda pair: pair[1])]
    return [(first, second) for before, after in pairwise(groups) for first in before for second in after]

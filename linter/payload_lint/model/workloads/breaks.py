"""A break in the chain of things that a workload needs in order to run, and the clusters on which it is broken."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, Cluster, Condition
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload


class Break(NamedTuple):
    """A fault that keeps `workload` from working on some clusters.

    Those are the clusters `within` a condition that get the workload and all that is `given`, and that get none of
    the `cures`. A cure is a set of manifests that only works whole, such as a binding and its role. `stops` is what
    the break keeps from finishing if the workload is the operator of a ClusterOperator.
    """

    code: str
    workload: Manifest
    at: Field
    message: str
    effect: str
    remedy: str = ""
    related: Sequence[tuple[Field, str]] = ()
    given: Sequence[Manifest] = ()
    cures: Sequence[Sequence[Manifest]] = ()
    within: Condition = ALWAYS
    evidence: Evidence = "files"
    stops: Blocks = "both"
    fingerprint: str = ""

    def witness(self, payload: Payload, *also: Condition, as_meant: bool = True) -> Cluster | None:
        """The smallest cluster that has the break, and on which `also` hold.

        A cure that a mistake keeps off every cluster counts unless `as_meant` is false, since that mistake is
        reported as the cause.
        """
        including = [self.within, *also, *(manifest.condition for manifest in (self.workload, *self.given))]
        return payload.solver.find_cluster(including, self._cured(as_meant))

    def holds(self, cluster: Cluster) -> bool:
        """Whether one cluster has the break, with every annotation read as the CVO reads it."""
        including = [self.within, *(manifest.inclusion.actual for manifest in (self.workload, *self.given))]
        return all(c.holds(cluster) for c in including) and not any(c.holds(cluster) for c in self._cured(False))

    def _cured(self, as_meant: bool) -> list[Condition]:
        return [
            reduce(Condition.__and__, (m.inclusion.offered if as_meant else m.inclusion.actual for m in cure), ALWAYS)
            for cure in self.cures
        ]


def each(manifests: Sequence[Manifest]) -> list[tuple[Manifest]]:
    """Manifests of which any one is a cure."""
    return [(manifest,) for manifest in manifests]

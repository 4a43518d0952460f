"""A break in the chain of things that a workload needs in order to run, and the clusters on which it is broken."""

from collections.abc import Sequence
from functools import reduce
from operator import attrgetter
from typing import NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, Cluster, Condition
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest, are_alternatives
from payload_lint.model.payload import Payload


class Break(NamedTuple):
    """A fault that keeps `workload` from working on some clusters.

    Those are the clusters `within` a condition that get the workload and all that is `given`, and that get none of
    the `cures`. A cure is a set of manifests that only works whole, such as a binding and its role. `stops` is what
    the break keeps from finishing if the workload is the operator of a ClusterOperator. Warnings of one code and
    component are reported as one if they have the same `cause`, unless it is None. One that `refuses_pods` stops an
    update in any Deployment, since the CVO then fails on it.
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
    cause: str | None = ""
    refuses_pods: bool = False

    def witness(self, payload: Payload, *also: Condition, as_written: bool = False) -> Cluster | None:
        """The smallest cluster that has the break, and on which `also` hold.

        A cure that a mistake keeps off every cluster counts, since that mistake is reported as the cause; unless the
        cures are to be read `as_written`. An operator picks its operands to suit the cluster, so a break that involves
        one is there only if nothing could cure it.
        """
        members = (self.workload, *self.given)
        if any(manifest.origin.is_operand for manifest in members) and (self.cures or are_alternatives(members)):
            return None
        including = [self.within, *also, *(manifest.condition for manifest in members)]
        return payload.solver.find_cluster(including, self._cured(as_written))

    def holds(self, cluster: Cluster) -> bool:
        """Whether one cluster has the break, with every annotation read as the CVO reads it."""
        including = [self.within, *(manifest.inclusion.as_written for manifest in (self.workload, *self.given))]
        is_cured = any(condition.holds(cluster) for condition in self._cured(as_written=True))
        return all(condition.holds(cluster) for condition in including) and not is_cured

    def _cured(self, as_written: bool) -> list[Condition]:
        reading = attrgetter("inclusion.as_written" if as_written else "inclusion.as_provider")
        return [reduce(Condition.__and__, map(reading, cure), ALWAYS) for cure in self.cures]


def each(manifests: Sequence[Manifest]) -> list[tuple[Manifest]]:
    """Manifests of which any one is a cure."""
    return [(manifest,) for manifest in manifests]

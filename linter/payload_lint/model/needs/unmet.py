"""Finds the clusters on which a need goes unmet, and says why: the cause decides which rule reports it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, Cluster, Condition
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.hosted import omitted_when_hosted
from payload_lint.model.needs.needs import Need
from payload_lint.model.needs.providers import Provider, Providers

Cause = Literal["absent", "profile", "feature-set", "capability"]


class UnmetCondition(NamedTuple):
    """A cluster that has a manifest and none of some providers. `nearest` is the position of the closest provider.

    If `future_hosted` is set, it is a hosted cluster without a capability that HyperShift cannot turn off yet.
    """

    cause: Cause
    witness: Cluster
    nearest: int = 0
    future_hosted: bool = False


class UnmetNeed(NamedTuple):
    """An unmet need. `nearest` is the provider that comes closest, and None if nothing provides the target."""

    need: Need
    cause: Cause
    witness: Cluster
    nearest: Provider | None
    future_hosted: bool = False


def unmet_conditions(
    solver: Solver, wanted: Condition, offered: Sequence[Condition], excused: Sequence[Condition] = ()
) -> Iterator[UnmetCondition]:
    """One entry for each cause that leaves a cluster with `wanted` and none of `offered`, unless it is `excused`."""
    if not solver.find_cluster([wanted], [*offered, *excused], future_hosted=True):
        return
    witness = solver.find_cluster([wanted], [*(c.profile_part for c in offered), *excused])
    if witness:
        yield UnmetCondition("profile" if offered else "absent", witness)
    uncapped = [condition.without_capabilities for condition in offered]
    for position, condition in enumerate(offered):
        witness = solver.find_cluster([wanted, condition.profile_part], [*uncapped, *excused])
        if witness:
            yield UnmetCondition("feature-set", witness, position)
            break
    for future_hosted in (False, True):
        for position, condition in enumerate(uncapped):
            witness = solver.find_cluster([wanted, condition], [*offered, *excused], future_hosted)
            if witness:
                yield UnmetCondition("capability", witness, position, future_hosted)
                return


def find_unmet(need: Need, providers: Providers, solver: Solver, within: Condition = ALWAYS) -> Iterator[UnmetNeed]:
    """The ways in which a need goes unmet, on clusters `within` a condition where no tombstone deletes its target."""
    wanted, offered = need.manifest.condition & within, providers.conditions(need.target)
    if not solver.find_cluster([wanted], offered, future_hosted=True):
        return  # nearly all needs are met everywhere
    sources = providers.of(need.target)
    if omitted_when_hosted(need.manifest, solver.release):  # then what HyperShift removes is no loss to it
        offered = [manifest.inclusion.as_provider if manifest else condition for condition, manifest in sources]
    deleted = [tombstone.condition for tombstone in providers.tombstones(need.target)]
    for cause, witness, nearest, future_hosted in unmet_conditions(solver, wanted, offered, deleted):
        yield UnmetNeed(need, cause, witness, sources[nearest] if sources else None, future_hosted)

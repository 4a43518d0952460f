"""The one classifier of unmet needs: on which cluster a need goes unmet, and for what cause."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.conditions.solver import Space
from payload_lint.model.needs.needs import Need
from payload_lint.model.needs.providers import Provider

Cause = Literal["absent", "profile", "feature-set", "capability"]


class Shortfall(NamedTuple):
    """A cluster that has a manifest and none of some providers. `nearest` is the position of the closest provider.

    If `someday` is set, it is a hosted cluster without a capability that HyperShift cannot turn off yet.
    """

    cause: Cause
    witness: Cluster
    nearest: int = 0
    someday: bool = False


class Gap(NamedTuple):
    """An unmet need. `nearest` is the provider that comes closest, and None if nothing provides the target."""

    need: Need
    cause: Cause
    witness: Cluster
    nearest: Provider | None
    someday: bool = False


def shortfalls(
    space: Space, wanted: Condition, offered: Sequence[Condition], excused: Sequence[Condition] = ()
) -> Iterator[Shortfall]:
    """One shortfall for each cause that leaves `wanted` without any of `offered`, on clusters not `excused`."""
    if not space.witness([wanted], [*offered, *excused], someday=True):
        return
    if not offered:
        if witness := space.witness([wanted], excused):
            yield Shortfall("absent", witness)
        return
    if witness := space.witness([wanted], [*(c.profile_part for c in offered), *excused]):
        yield Shortfall("profile", witness)
    uncapped = [condition.without_capabilities for condition in offered]
    for position, condition in enumerate(offered):
        if witness := space.witness([wanted, condition.profile_part], [*uncapped, *excused]):
            yield Shortfall("feature-set", witness, position)
            break
    for someday in (False, True):
        for position, condition in enumerate(uncapped):
            if witness := space.witness([wanted, condition], [*offered, *excused], someday):
                yield Shortfall("capability", witness, position, someday)
                return

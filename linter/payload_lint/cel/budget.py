"""What a rule may cost, and which bound would bring one within that."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from payload_lint.cel.checker import Checked
from payload_lint.cel.cost import estimate
from payload_lint.cel.shapes import REQUEST_BYTES, Shape

RULE_LIMIT = 10_000_000
SCHEMA_LIMIT = 100_000_000


class Advice(NamedTuple):
    """The greatest round `bound` that would do, if all of some shapes had it."""

    shapes: list[Shape]
    bound: int


def repeats(shape: Shape, containers: Sequence[Shape], bounds: Mapping[str, int] = {}) -> int:
    """How often a rule may run for one object. `containers` are the lists and maps around its shape."""
    count = 1
    for container in containers:
        bound = bounds.get(container.name, container.bound)
        if bound is None:
            return REQUEST_BYTES // (shape.least_bytes + 1)
        count *= bound
    return count


def advice_for(checked: Checked, shape: Shape, containers: Sequence[Shape]) -> Advice | None:
    """One missing bound if that is enough, else all that are missing, else a lower one. None if no bound helps."""
    sized = [one for one in (*containers, *estimate(checked, shape).shapes) if one.bound_keyword]
    unbounded = [one for one in sized if one.bound is None]

    def best(shapes: list[Shape]) -> Advice:
        for bound in (digit * 10**power for power in range(5, -1, -1) for digit in (5, 2, 1)):
            bounds = dict.fromkeys((one.name for one in shapes), bound)
            if estimate(checked, shape, bounds).units * repeats(shape, containers, bounds) <= RULE_LIMIT:
                return Advice(shapes, bound)
        return Advice(shapes, 0)

    def score(advice: Advice) -> float:
        """A bound of a few is seldom of use, so several generous ones are better."""
        return advice.bound * 0.1 ** len(advice.shapes)

    for choices in ([*([one] for one in unbounded), unbounded], [[one] for one in sized]):
        found = max((best(shapes) for shapes in choices if shapes), key=score, default=None)
        if found and found.bound:
            return found
    return None

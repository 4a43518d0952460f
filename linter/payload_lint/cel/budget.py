"""What a rule may cost, and which bound would bring one within that."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from payload_lint.cel.checker import Checked
from payload_lint.cel.cost import estimate
from payload_lint.cel.shapes import COMMA_BYTES, REQUEST_BYTES, Shape

RULE_LIMIT = 10_000_000
SCHEMA_LIMIT = 100_000_000
_ROUND_BOUNDS = [digit * 10**power for power in range(5, -1, -1) for digit in (5, 2, 1)]  # from 500,000 down to 1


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
            return REQUEST_BYTES // (shape.least_bytes + COMMA_BYTES)
        count *= bound
    return count


def advice_for(checked: Checked, shape: Shape, containers: Sequence[Shape]) -> Advice | None:
    """Which bounds to set so that a rule is within its limit, or None if no bound helps.

    It prefers to add missing bounds, one or all of them. Failing that, it lowers a bound that is there.
    """
    sized = [part for part in (*containers, *estimate(checked, shape).shapes) if part.bound_keyword]
    unbounded = [part for part in sized if part.bound is None]

    def greatest_bound_for(shapes: list[Shape]) -> Advice:
        for bound in _ROUND_BOUNDS:
            bounds = {part.name: bound for part in shapes}
            if estimate(checked, shape, bounds).units * repeats(shape, containers, bounds) <= RULE_LIMIT:
                return Advice(shapes, bound)
        return Advice(shapes, 0)

    adding = [*([part] for part in unbounded), unbounded]
    lowering = [[part] for part in sized]
    for choices in (adding, lowering):
        advice = max((greatest_bound_for(shapes) for shapes in choices if shapes), key=_usefulness, default=None)
        if advice and advice.bound:
            return advice
    return None


def _usefulness(advice: Advice) -> float:
    """A very low bound is seldom of use, so one more bound is worth setting if they can all be ten times as high."""
    return advice.bound * 0.1 ** len(advice.shapes)

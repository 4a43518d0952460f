"""Questions about values that may be unknown. Each has three answers, and only a definite one proves a fault."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from payload_lint.read.templates.unknowns import MORE, UnknownValue, has_stand_in, is_unknown


class Answer(Enum):
    """Compare it with `is`. It has no truth value, since that would make one of the others out of UNKNOWN."""

    NO = "no"
    UNKNOWN = "unknown"
    YES = "yes"

    def __bool__(self) -> bool:
        raise TypeError("an Answer has three values; compare it with YES or NO")


NO, UNKNOWN, YES = Answer.NO, Answer.UNKNOWN, Answer.YES


def answer(fact: bool) -> Answer:
    return YES if fact else NO


def negated(given: Answer) -> Answer:
    return given if given is UNKNOWN else answer(given is NO)


def all_of(answers: Iterable[Answer]) -> Answer:
    result = YES
    for one in answers:
        if one is NO:
            return NO
        if one is UNKNOWN:
            result = UNKNOWN
    return result


def any_of(answers: Iterable[Answer]) -> Answer:
    return negated(all_of(map(negated, answers)))


def equal(first: Any, second: Any) -> Answer:
    """Whether two scalars are the same. Two unknowns are if they come from one variable."""
    if not is_unknown(first) and not is_unknown(second):
        return answer(first == second)
    if first == second and has_stand_in(first) and MORE not in first:
        return YES
    if _may_become(first, second) or _may_become(second, first):
        return UNKNOWN
    return NO


def is_among(value: Any, others: Iterable[Any]) -> Answer:
    return any_of(equal(value, other) for other in others)


def _may_become(value: Any, other: Any) -> bool:
    """Whether what is written before and after the unknown part of a value fits another."""
    if not isinstance(value, UnknownValue):
        return False
    start, *_, end = value.written_parts
    if not isinstance(other, UnknownValue):
        return str(other).startswith(start) and str(other).endswith(end)
    other_start, *_, other_end = other.written_parts
    starts_fit = start.startswith(other_start) or other_start.startswith(start)
    return starts_fit and (end.endswith(other_end) or other_end.endswith(end))

"""Chooses a few assignments of a template's unknowns that between them take every branch."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from payload_lint.read.templates.pieces import Branch, Choice, Piece, Way
from payload_lint.read.templates.terms import OTHER, Assignment, Term, telling_values, value_of

MOST_VARIANTS = 16
_MOST_TRIES = 4096  # of the values of the unknowns on which one branch depends


class _Goal(NamedTuple):
    """A branch, which is the one at `position` in its choice, and the goal of the branch around it."""

    choice: Choice
    position: int
    outer: "_Goal | None"

    @property
    def branch(self) -> Branch:
        return self.choice.branches[self.position]

    def conditions(self) -> Iterator[tuple[Term, bool]]:
        """What must hold, and what must not, the nearest first."""
        goal: _Goal | None = self
        while goal:
            for position in reversed(range(goal.position + 1)):
                yield goal.choice.branches[position].condition, position == goal.position
            goal = goal.outer


class Coverage(NamedTuple):
    """The assignments, of which there is at least one, and the written ways that a bound has left untried."""

    assignments: list[Assignment]
    unchecked: list[Way]


def cover(pieces: list[Piece]) -> Coverage:
    """Each assignment takes as many of the remaining ways as it can. One that no values lead to is dead code."""
    goals = list(_goals(pieces, None))
    values = _values(goals)
    remaining = [goal for goal in goals if _is_worth_taking(goal, values)]
    assignments: list[Assignment] = []
    too_complex = []
    taken: set[Way] = set()
    while remaining and len(assignments) < MOST_VARIANTS:
        assignment: Assignment = {}
        postponed = []
        for goal in remaining:
            if goal.branch.way.is_written and goal.branch.way in taken:
                continue  # in another round of a loop
            extended, gave_up = _extended(assignment, goal, values)
            if extended is not None:
                assignment = extended
                taken.add(goal.branch.way)
            elif assignment:
                postponed.append(goal)
            elif gave_up:
                too_complex.append(goal)
        if assignment:
            assignments.append(assignment)
        remaining = postponed
    unchecked = {goal.branch.way for goal in (*too_complex, *remaining) if goal.branch.way.is_written}
    return Coverage(assignments or [{}], sorted(unchecked - taken))


def _goals(pieces: list[Piece], outer: _Goal | None) -> Iterator[_Goal]:
    for choice in (piece for piece in pieces if isinstance(piece, Choice)):
        for position, branch in enumerate(choice.branches):
            goal = _Goal(choice, position, outer)
            yield goal
            yield from _goals(branch.body, goal)


def _values(goals: list[_Goal]) -> dict[str, list[Any]]:
    """The values that each unknown can take: those that it is compared with, then any other, then the empty one."""
    by_unknown: dict[str, dict[Any, None]] = {}
    for goal in goals:
        for name, value in telling_values(goal.branch.condition):
            by_unknown.setdefault(name, {})[value] = None
    return {name: sorted([*values, OTHER], key=lambda value: not value) for name, values in by_unknown.items()}


def _is_worth_taking(goal: _Goal, values: dict[str, list[Any]]) -> bool:
    """A loop is taken to run. An unknown that is compared with several constants is taken to be one of them."""
    if goal.branch.way.is_written:
        return True
    if goal.choice.is_loop:
        return False
    names = (name for branch in goal.choice.branches for name, _ in telling_values(branch.condition))
    return all(sum(map(bool, values[name])) <= 2 for name in names)


def _extended(assignment: Assignment, goal: _Goal, values: dict[str, list[Any]]) -> tuple[Assignment | None, bool]:
    """An assignment that agrees with another and takes a branch, if one is found; and whether the search gave up."""
    open_conditions = []
    free: dict[str, list[Any]] = {}
    for term, wanted in goal.conditions():
        names = [name for name, _ in telling_values(term) if name not in assignment]
        if names:
            open_conditions.append((term, wanted))
            free.update((name, values[name]) for name in names)
        elif bool(value_of(term, assignment)) != wanted:
            return None, False
    tries = product(*free.values())
    for chosen in islice(tries, _MOST_TRIES):
        trial = {**assignment, **dict(zip(free, chosen, strict=True))}
        if all(bool(value_of(term, trial)) == wanted for term, wanted in open_conditions):
            return trial, False
    return None, next(tries, None) is not None

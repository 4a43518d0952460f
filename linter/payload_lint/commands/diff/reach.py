"""Which clusters get an object on each side, and who gains or loses it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, CUSTOM, DEFAULT, NONE, Condition
from payload_lint.model.conditions.profiles import sort_of
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.hosted import applied_on
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import listed


class Setting(NamedTuple):
    """What a cluster is installed with and keeps."""

    profile: str
    feature_set: str


# For each setting, the ways to get an object: what each asks of the capabilities, and of the gates that are free.
Reach = dict[Setting, frozenset[Condition]]


class Clusters:
    """The clusters that both sides of a comparison can have."""

    def __init__(self, old: Solver, new: Solver) -> None:
        self._release: Release = new.release
        self._one = new.only
        sets = [name for name in new.release.feature_sets if name in old.release.feature_sets]
        self._sets = [name for name in sets if name not in old.gates.unborn_sets | new.gates.unborn_sets]
        self._settings = [Setting(profile, name) for profile in new.release.profiles for name in self._sets]

    def reach(self, manifests: Iterable[Manifest], solver: Solver) -> Reach:
        conditions = {applied_on(manifest, solver.release) for manifest in manifests}
        if self._one and solver.only:
            gets = any(condition.holds(solver.only) for condition in conditions)
            return {Setting(*self._one[:2]): frozenset([ALWAYS])} if gets else {}
        ways = {s: frozenset(way for c in conditions for way in _way(c, s, solver)) for s in self._settings}
        return {setting: of_setting for setting, of_setting in ways.items() if of_setting}

    def with_gate(self, gate: str, solver: Solver) -> Reach:
        """The clusters whose feature set turns a gate on."""
        rows = {Setting(*self._one[:2]): solver.only.gates} if self._one and solver.only else solver.gates.table
        return {setting: frozenset([ALWAYS]) for setting in self._settings if gate in rows.get(setting, ())}

    def beyond(self, more: Reach, less: Reach) -> str:
        """The clusters of one reach that another lacks, in words."""
        limits = {}
        for setting, ways in more.items():
            others = less.get(setting, frozenset())
            extra = sorted(
                " and ".join(filter(None, [_having(way), *sorted({_lacking(other, way) for other in others})]))
                for way in ways
                if not any(way & other == way for other in others)
            )
            if extra:
                limits[setting] = ", or ".join(extra) if all(extra) else ""
        if self._one:
            return "this cluster" if limits else ""
        return "; ".join(
            f"{words} {limit}".strip()
            for limit, settings in grouped(limits, limits.__getitem__).items()
            for words in self._settings_in_words(settings)
        )

    def _settings_in_words(self, settings: list[Setting]) -> Iterator[str]:
        sets = {
            p: tuple(s.feature_set for s in of_profile)
            for p, of_profile in grouped(settings, lambda s: s.profile).items()
        }
        for names, profiles in grouped(sets, sets.__getitem__).items():
            sort = ""
            if len(profiles) == 1:
                sort = f"{sort_of(profiles[0], self._release)} "
            if len(names) == len(self._sets):
                yield f"all {sort}clusters"
            else:
                yield f"{sort}{listed(names)} clusters"


def _way(condition: Condition, setting: Setting, solver: Solver) -> Iterator[Condition]:
    """What is left of a condition once the setting is known, if it can still hold."""
    if not condition.allows(*setting):
        return
    row = solver.gates.table.get(setting) if setting.feature_set != CUSTOM else None
    named = condition.gates_on | condition.gates_off
    free = frozenset(gate for gate in named if solver.gates.is_free(gate, has_row=row is not None))
    if solver.find_cluster([condition, Condition(frozenset([setting.profile]), frozenset([setting.feature_set]))]):
        fixed = solver.least_capabilities(setting.profile, row or NONE, NONE)
        yield Condition(
            None, None, condition.gates_on & free, condition.gates_off & free, condition.capabilities - fixed
        )


def _terms(way: Condition) -> list[str]:
    return [
        *(f"the capability {name}" for name in sorted(way.capabilities)),
        *(f"the gate {name} on" for name in sorted(way.gates_on)),
        *(f"the gate {name} off" for name in sorted(way.gates_off)),
    ]


def _having(way: Condition) -> str:
    return f"with {listed(terms)}" if (terms := _terms(way)) else ""


def _lacking(other: Condition, way: Condition) -> str:
    if way.gates_on & other.gates_off or way.gates_off & other.gates_on:
        return ""
    return f"without {listed((term for term in _terms(other) if term not in _terms(way)), 'or')}"


def shrinks_by_default(before: Reach, after: Reach) -> bool:
    """Whether some cluster with the default feature set is among those that lose an object."""
    ways = ((way, after.get(s, ())) for s, old_ways in before.items() if s.feature_set == DEFAULT for way in old_ways)
    return any(not any(way & other == way for other in others) for way, others in ways)

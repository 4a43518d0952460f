"""The clusters that can exist, and the search for one that includes some manifests and leaves out others."""

from collections import deque
from collections.abc import Iterable
from functools import cached_property, lru_cache, reduce
from itertools import product
from typing import NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, CUSTOM, NONE, Cluster, Condition, Names
from payload_lint.release.facts import Release

_MOST_STEPS = 1000  # the search over free gates is exponential at worst


class Gates(NamedTuple):
    """The gates that are on, by profile and feature set, and all that are known.

    Where the table has no row, any known gate may be on or off. A gate that is not known is off if the table is
    `complete`, and may be either if it is not, or if the config has `declared` the gate. An early build of a release
    knows nothing yet of its `unborn_sets`, so no cluster has one of those feature sets. A table that was read
    from an index is `indexed_for` the release of that index.
    """

    table: dict[tuple[str, str], Names]
    known: Names = NONE
    complete: bool = False
    declared: Names = NONE
    unborn_sets: Names = NONE
    indexed_for: str = ""

    def is_free(self, gate: str, has_row: bool) -> bool:
        """Whether a cluster may have the gate on or off."""
        if gate in self.known:
            return not has_row
        return not self.complete or gate in self.declared


class Solver:
    """Every cluster of a release, or `only` one.

    Profiles and feature sets are few, and are enumerated. Capabilities need no search: conditions only ever require
    them, so the smallest allowed set is the best. Free gates start off, and are turned on one at a time where a
    required capability or a condition to be defeated calls for it.

    `given_up` names the analyses, its own and those that use it, that stopped before they had an answer.
    """

    def __init__(self, release: Release, gates: Gates, only: Cluster | None = None) -> None:
        self.release = release
        self.gates = gates
        self.only = only
        self.given_up: set[str] = set()
        self._answers: dict[tuple[frozenset[Condition], frozenset[Condition], bool], Cluster | None] = {}

    @cached_property
    def everywhere(self) -> "Solver":
        """A solver for every cluster of the release, even if this one is for `only` one."""
        return Solver(self.release, self.gates)

    def find_cluster(
        self, including: Iterable[Condition], excluding: Iterable[Condition] = (), future_hosted: bool = False
    ) -> Cluster | None:
        """The smallest cluster on which all of `including` hold and none of `excluding`, if there is one.

        With `future_hosted`, hosted clusters may turn off any capability, and not only those that they can today.
        """
        question = (frozenset(including), frozenset(excluding), future_hosted)
        if not question[0].isdisjoint(question[1]):
            return None  # as for most needs, whose provider has the very same annotations
        if question not in self._answers:
            self._answers[question] = self._search(
                reduce(Condition.__and__, question[0], ALWAYS), question[1], future_hosted
            )
        return self._answers[question]

    def _search(self, wanted: Condition, rivals: frozenset[Condition], future_hosted: bool) -> Cluster | None:
        if self.only:
            if wanted.holds(self.only) and not any(rival.holds(self.only) for rival in rivals):
                return self.only
            return None
        for profile, feature_set in product(self.release.profiles, self.release.feature_sets):
            if not wanted.allows(profile, feature_set) or feature_set in self.gates.unborn_sets:
                continue
            present = [rival for rival in rivals if rival.allows(profile, feature_set)]
            if wanted.capabilities & self._never_on(profile, feature_set):
                continue
            if any(_asks_no_more(rival, wanted) for rival in present):
                continue
            cluster = self._solve(profile, feature_set, wanted, present, future_hosted)
            if cluster:
                return cluster
        return None

    def _solve(
        self, profile: str, feature_set: str, wanted: Condition, rivals: list[Condition], future_hosted: bool
    ) -> Cluster | None:
        row = None if feature_set == CUSTOM else self.gates.table.get((profile, feature_set))
        gated = self.release.capability_gates

        def free(gates: Iterable[str]) -> list[str]:
            return sorted(gate for gate in gates if self.gates.is_free(gate, has_row=row is not None))

        queue = deque([(row or NONE).union(free(wanted.gates_on))])
        seen = set(queue)
        for step in range(_MOST_STEPS):
            if not queue:
                return None
            # Breadth first gives the answer with the fewest gates on. Where that takes too long, any answer will do.
            gates = queue.popleft() if step < _MOST_STEPS // 2 else queue.pop()
            if not wanted.gates_on <= gates or not wanted.gates_off.isdisjoint(gates):
                continue
            capabilities = self.least_capabilities(profile, gates, wanted.capabilities, future_hosted)
            cluster = Cluster(profile, feature_set, gates, capabilities)
            obstacles = [free(gated[c]) for c in capabilities if c in gated and gates.isdisjoint(gated[c])]
            obstacles += [free(rival.gates_off) for rival in rivals if rival.holds(cluster)]
            if not obstacles:
                named = (gates - (row or NONE)).union(wanted.gates_off, *(rival.gates_on for rival in rivals))
                return self._as_witness(cluster, free(named), rivals)
            for gate in min(obstacles, key=lambda ways: (len(ways), ways)):
                more = gates | {gate}
                if more not in seen:
                    seen.add(more)
                    queue.append(more)
        self.given_up.add(f"the search over feature gates, after {_MOST_STEPS} combinations")
        return None

    def _as_witness(self, cluster: Cluster, forced: list[str], rivals: list[Condition]) -> Cluster:
        """The cluster with the gates that an install config must name, and with whether its capabilities matter."""
        possible = self._past_their_gates(cluster.gates) - self._never_on(cluster.profile, cluster.feature_set)
        full = cluster._replace(capabilities=cluster.capabilities | possible)
        return cluster._replace(
            forced=tuple((gate, gate in cluster.gates) for gate in forced),
            any_capabilities=not any(rival.holds(full) for rival in rivals),
        )

    def _never_on(self, profile: str, feature_set: str) -> Names:
        elsewhere = _only_in_other_feature_sets(self.release, feature_set)
        if self.release.is_hosted(profile):
            return elsewhere.union(self.release.names("hosted_never"))
        return elsewhere

    def least_capabilities(self, profile: str, gates: Names, required: Names, future_hosted: bool = False) -> Names:
        """The fewest capabilities that a cluster with the `required` ones can have."""
        release = self.release
        hosted = release.is_hosted(profile)
        if not hosted:
            enabled = required.union(release.names("standalone_always_on"))
        elif future_hosted:
            enabled = required
        else:
            enabled = required | self._past_their_gates(gates).difference(
                release.names("hosted_optional"), release.names("hosted_never")
            )
        rules = [rule for rule in release.entries("capability_implications") if hosted or not rule.get("hosted")]
        while implied := {rule["implies"] for rule in rules if rule["capability"] in enabled} - enabled:
            enabled |= implied
        return enabled

    def available_capabilities(self, feature_set: str, gates: Names) -> Names:
        """The capabilities that a cluster with this feature set and these gates knows."""
        return self._past_their_gates(gates) - _only_in_other_feature_sets(self.release, feature_set)

    def _past_their_gates(self, gates: Names) -> Names:
        gated = self.release.capability_gates
        return frozenset(c for c in self.release.capabilities if c not in gated or not gates.isdisjoint(gated[c]))


@lru_cache(maxsize=64)
def _only_in_other_feature_sets(release: Release, feature_set: str) -> Names:
    """The capabilities that a feature set lacks. A payload says this of a new one, and not which gate it is behind."""
    limited = (entry for entry in release.entries("capabilities") if "feature_sets" in entry)
    return frozenset(name for entry in limited if feature_set not in entry["feature_sets"] for name in entry["names"])


def _asks_no_more(one: Condition, other: Condition) -> bool:
    """Whether the gates and capabilities of one are met wherever those of the other are."""
    return (
        one.capabilities <= other.capabilities and one.gates_on <= other.gates_on and one.gates_off <= other.gates_off
    )

"""Cluster configurations, and the conditions that select some of them."""

from typing import NamedTuple

DEFAULT = "Default"
CUSTOM = "CustomNoUpgrade"
TECH_PREVIEW = "TechPreviewNoUpgrade"

Names = frozenset[str]
NONE: Names = frozenset()


class Cluster(NamedTuple):
    """One configuration. `gates` holds every gate that is on; `forced` is what an install config must say of them.

    A witness has `any_capabilities` if it would be one with every capability enabled, too.
    """

    profile: str
    feature_set: str = DEFAULT
    gates: Names = NONE
    capabilities: Names = NONE
    forced: tuple[tuple[str, bool], ...] = ()
    any_capabilities: bool = False


class Condition(NamedTuple):
    """A cluster meets it with one of the profiles, one of the feature sets (None is any), and all of the rest."""

    profiles: Names | None = None
    feature_sets: Names | None = None
    gates_on: Names = NONE
    gates_off: Names = NONE
    capabilities: Names = NONE

    def holds(self, cluster: Cluster) -> bool:
        return (
            self.allows(cluster.profile, cluster.feature_set)
            and self.capabilities <= cluster.capabilities
            and self.gates_on <= cluster.gates
            and self.gates_off.isdisjoint(cluster.gates)
        )

    def allows(self, profile: str, feature_set: str) -> bool:
        return (self.profiles is None or profile in self.profiles) and (
            self.feature_sets is None or feature_set in self.feature_sets
        )

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(
            _both(self.profiles, other.profiles),
            _both(self.feature_sets, other.feature_sets),
            self.gates_on | other.gates_on,
            self.gates_off | other.gates_off,
            self.capabilities | other.capabilities,
        )

    def widened_to(self, other: "Condition") -> "Condition":
        """The narrowest condition that holds wherever either does."""
        return Condition(
            _either(self.profiles, other.profiles),
            _either(self.feature_sets, other.feature_sets),
            self.gates_on & other.gates_on,
            self.gates_off & other.gates_off,
            self.capabilities & other.capabilities,
        )

    @property
    def profile_part(self) -> "Condition":
        return Condition(self.profiles)

    @property
    def without_capabilities(self) -> "Condition":
        return Condition(self.profiles, self.feature_sets, self.gates_on, self.gates_off)

    @property
    def is_feature_gated(self) -> bool:
        """Whether it takes a feature set other than the default, or a gate."""
        return bool(self.gates_on) or (self.feature_sets is not None and DEFAULT not in self.feature_sets)


ALWAYS = Condition()
NEVER = Condition(profiles=NONE)


def _both(a: Names | None, b: Names | None) -> Names | None:
    if a is None:
        return b
    if b is None:
        return a
    return a & b


def _either(a: Names | None, b: Names | None) -> Names | None:
    if a is None or b is None:
        return None
    return a | b

"""What the input says about its release, and how that is laid over the shipped data."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from payload_lint.util.grouping import grouped

Entry = dict[str, Any]

# The ClusterVersion API says that one capability requires another with a CEL rule of the form `A in ... ? B in ...`.
_REQUIREMENT = re.compile(r"'([\w-]{1,80})' in self\.spec\.capabilities\.\w{1,80} \? '([\w-]{1,80})' in self\.spec\.")


class Capability(NamedTuple):
    """It exists only with one of its `gates`, if it has any, and only in its `feature_sets`, if it has any."""

    name: str
    gates: tuple[str, ...] = ()
    feature_sets: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()

    @property
    def is_preview(self) -> bool:
        return bool(self.gates or self.feature_sets)


class Setting(NamedTuple):
    """A feature set, on hosted clusters or on standalone ones."""

    feature_set: str
    hosted: bool


class Gate(NamedTuple):
    """`on_in` is None if the settings that turn the gate on are unknown."""

    name: str
    on_in: tuple[Setting, ...] | None = None


class Learnt(NamedTuple):
    """Several sources may name one capability. Only a payload `has_all_capabilities`, so that others do not exist.

    `kubernetes` has the kinds and fields of a cluster's OpenAPI document, in the form of a shipped table.
    """

    capabilities: tuple[Capability, ...] = ()
    has_all_capabilities: bool = False
    gates: tuple[Gate, ...] = ()
    kubernetes: dict[str, Any] | None = None


NOTHING_LEARNT = Learnt()


def requirements_in(rules: str) -> dict[str, tuple[str, ...]]:
    """What each capability requires, by some text that holds the ClusterVersion's CEL rules."""
    pairs = grouped(dict.fromkeys(_REQUIREMENT.findall(rules)), lambda pair: str(pair[0]))
    return {capability: tuple(required for _, required in own) for capability, own in pairs.items()}


def capability_entries(shipped: list[Entry], learnt: Learnt) -> Iterator[Entry]:
    """One entry for each capability. Where sources differ on whether it is still a preview, the later state counts."""
    named = {capability.name: capability for capability in reversed(learnt.capabilities)}
    promoted = {capability.name for capability in learnt.capabilities if not capability.is_preview}
    entries = {name: entry for entry in shipped for name in entry["names"]}
    if learnt.has_all_capabilities:
        entries = {name: entry for name, entry in entries.items() if name in named}
    for name in sorted(named.keys() - entries.keys()):
        entries[name] = {"learnt": True, "gates": named[name].gates, "feature_sets": named[name].feature_sets}
    for name, shared_entry in entries.items():
        entry = shared_entry | {"names": [name]}
        for limit in ("gates", "feature_sets"):
            if name in promoted or not entry.get(limit):
                entry.pop(limit, None)
        yield entry


def implication_entries(shipped: list[Entry], learnt: Learnt, known: Iterable[str]) -> list[Entry]:
    """The shipped implications and the learnt ones, among the `known` capabilities."""
    pairs = {(capability.name, required) for capability in learnt.capabilities for required in capability.requires}
    pairs -= {(entry["capability"], entry["implies"]) for entry in shipped if not entry.get("hosted")}
    entries = [*shipped, *({"capability": capability, "implies": required} for capability, required in sorted(pairs))]
    names = set(known)
    return [entry for entry in entries if {entry["capability"], entry["implies"]} <= names]

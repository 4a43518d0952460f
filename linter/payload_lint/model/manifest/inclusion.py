"""Which clusters the CVO applies a manifest on, and which its author seems to have meant.

This is the one place that judges the annotations which select clusters. Rules and `why` only put its faults into words.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from typing import Literal, NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, NEVER, TECH_PREVIEW, Condition
from payload_lint.model.manifest import annotations as keys
from payload_lint.release.facts import Release

SELECTORS = (keys.INCLUDE, keys.CAPABILITY, keys.FEATURE_SET, keys.FEATURE_GATE, keys.MAJOR_VERSION)

# The ways in which one annotation keeps a manifest off every cluster. Only "other-major" is not a mistake.
Fault = Literal[
    "unknown-name", "not-tech-preview", "beside-feature-set", "on-and-off", "wrong-kind", "bad-list", "other-major"
]


class Inclusion(NamedTuple):
    """Three readings of a manifest's annotations. They differ only if a mistake keeps it off every cluster.

    `as_written` is the CVO's. `as_corrected` has the mistakes put right, and is the one under which the manifest is
    checked. `as_provider` is the most generous, and is where it counts as meeting the needs of others, so that the
    mistake is reported only once. `faults` has the annotations that no cluster satisfies, by key.
    """

    as_written: Condition
    as_corrected: Condition
    as_provider: Condition
    faults: Mapping[str, Fault] = {}

    def within(self, limit: Condition) -> "Inclusion":
        return Inclusion(self.as_written & limit, self.as_corrected & limit, self.as_provider & limit, self.faults)


NOWHERE = Inclusion(NEVER, NEVER, NEVER)
EVERYWHERE = Inclusion(ALWAYS, ALWAYS, ALWAYS)


class _Reading(NamedTuple):
    """One annotation: the condition that it was meant to set, the part of that which can hold, and its fault."""

    meant: Condition = ALWAYS
    possible: Condition = ALWAYS
    fault: Fault | None = None


def read_inclusion(annotations: Mapping[str, str], readable: bool, versioned: bool, release: Release) -> Inclusion:
    """`readable` is false if the CVO sees no annotations. A `versioned` kind may name a major version."""
    selectors = tuple(item for item in annotations.items() if item[0].startswith(SELECTORS))
    return _read(selectors, readable, versioned, release)


def ignored_selectors(annotations: Mapping[str, str], release: Release) -> Iterator[str]:
    """The selecting annotations that this release's CVO does not read.

    A feature set and a gate side by side are left out if one is read, since the pair serves several releases.
    """
    read = {
        keys.CAPABILITY: release.has("capability-annotation"),
        keys.FEATURE_SET: release.has("feature-set-annotation"),
        keys.FEATURE_GATE: release.has("gate-expressions") or release.has("gate-means-tech-preview"),
        keys.MAJOR_VERSION: release.has("major-version-annotation"),
    }
    if keys.FEATURE_SET in annotations and keys.FEATURE_GATE in annotations:
        read[keys.FEATURE_SET] = read[keys.FEATURE_GATE] = read[keys.FEATURE_SET] or read[keys.FEATURE_GATE]
    return (key for key, is_read in read.items() if key in annotations and not is_read)


def wherever_any_of(conditions: Iterable[Condition]) -> Inclusion:
    """An operand is assumed to run wherever a variant of its operator does, or anywhere if no operator is known."""
    real = [condition for condition in conditions if condition != NEVER]
    if not real:
        return EVERYWHERE
    widest = reduce(Condition.widened_to, real)
    return Inclusion(widest, widest, widest)


@lru_cache(maxsize=4096)  # a payload has a thousand manifests, and only a few dozen ways of selecting clusters
def _read(selectors: tuple[tuple[str, str], ...], readable: bool, versioned: bool, release: Release) -> Inclusion:
    annotations = dict(selectors)
    readings = {
        keys.CAPABILITY: _read_capabilities(annotations, release),
        keys.FEATURE_SET: _read_feature_sets(annotations, release),
        keys.FEATURE_GATE: _read_gates(annotations, release),
        keys.MAJOR_VERSION: _read_major_version(annotations, versioned, release),
    }
    faults = {key: reading.fault for key, reading in readings.items() if reading.fault}
    if "other-major" in faults.values():
        return NOWHERE._replace(faults=faults)

    included = (key for key, value in selectors if key.startswith(keys.INCLUDE) and value == "true")
    profiles = frozenset(key.removeprefix(keys.INCLUDE) for key in included)
    real_profiles = profiles.intersection(release.profiles)
    meant = reduce(Condition.__and__, (reading.meant for reading in readings.values()))
    possible = reduce(Condition.__and__, (reading.possible for reading in readings.values()))
    as_written = NEVER
    if readable and not faults:
        as_written = meant._replace(profiles=profiles)
        if real_profiles:
            return Inclusion(as_written, as_written, as_written)
    as_corrected = meant._replace(profiles=real_profiles or frozenset(release.profiles[:1]))
    return Inclusion(as_written, as_corrected, possible._replace(profiles=real_profiles or None), faults)


def _read_capabilities(annotations: Mapping[str, str], release: Release) -> _Reading:
    if not release.has("capability-annotation") or not annotations.get(keys.CAPABILITY):
        return _Reading()
    names = keys.read_names(annotations[keys.CAPABILITY], "+", release.capabilities)
    meant = frozenset(names.meant)
    possible = meant.difference(names.unknown)
    if release.outdated and not release.learnt.has_all_capabilities:
        possible = meant  # whether or not the name is new, a cluster that lacks it does not get the manifest
    reading = _Reading(Condition(capabilities=meant), Condition(capabilities=possible))
    if set(names.written) <= set(release.capabilities):
        return reading
    return reading._replace(fault="unknown-name")


def _read_feature_sets(annotations: Mapping[str, str], release: Release) -> _Reading:
    if not release.has("feature-set-annotation") or keys.FEATURE_SET not in annotations:
        return _Reading()
    names = keys.read_names(annotations[keys.FEATURE_SET], ",", release.known_feature_sets)
    meant = Condition(feature_sets=frozenset(names.meant))
    if set(names.written) <= set(release.known_feature_sets):
        return _Reading(meant, meant)
    if names.unknown or not names.meant:
        return _Reading(meant, ALWAYS, "unknown-name")
    return _Reading(meant, meant, "unknown-name")


def _read_gates(annotations: Mapping[str, str], release: Release) -> _Reading:
    if keys.FEATURE_GATE not in annotations:
        return _Reading()
    if release.has("gate-means-tech-preview"):
        preview = Condition(feature_sets=frozenset([TECH_PREVIEW]))
        if annotations[keys.FEATURE_GATE] == TECH_PREVIEW:
            return _Reading(preview, preview)
        return _Reading(preview, preview, "not-tech-preview")
    if not release.has("gate-expressions"):
        return _Reading()
    on, off = keys.read_gates(annotations[keys.FEATURE_GATE])
    reading = _Reading(Condition(gates_on=on, gates_off=off), Condition(gates_on=on - off, gates_off=off - on))
    if keys.FEATURE_SET in annotations:
        return reading._replace(fault="beside-feature-set")
    if on & off:
        return reading._replace(fault="on-and-off")
    return reading


def _read_major_version(annotations: Mapping[str, str], versioned: bool, release: Release) -> _Reading:
    if not release.has("major-version-annotation") or keys.MAJOR_VERSION not in annotations:
        return _Reading()
    if not versioned:
        return _Reading(fault="wrong-kind")
    allowed = keys.allows_major(annotations[keys.MAJOR_VERSION], release.major)
    if allowed is None:
        return _Reading(fault="bad-list")
    if not allowed:
        return _Reading(fault="other-major")
    return _Reading()

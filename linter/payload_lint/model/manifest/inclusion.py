"""Which clusters the CVO applies a manifest on, and which its author seems to have meant.

This is the one place that judges the annotations which select clusters. Rules and `why` only put its faults into words.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from payload_lint.model.conditions.condition import NEVER, NONE, TECH_PREVIEW, Condition
from payload_lint.model.manifest import annotations as keys
from payload_lint.release.facts import Release

SELECTORS = (keys.INCLUDE, keys.CAPABILITY, keys.FEATURE_SET, keys.FEATURE_GATE, keys.MAJOR_VERSION)

# The ways in which one annotation keeps a manifest off every cluster. Only "other-major" is not a mistake.
Fault = Literal[
    "unknown-name", "not-tech-preview", "beside-feature-set", "on-and-off", "wrong-kind", "bad-list", "other-major"
]


class Inclusion(NamedTuple):
    """Three readings of a manifest's annotations. They differ only if a mistake keeps it off every cluster.

    `actual` is the CVO's. `assumed` has the mistakes corrected, and is the one under which the manifest is checked.
    `offered` is the most generous, and is what it counts as providing, so that the mistake is reported only once.
    `faults` has the annotations that no cluster satisfies, by key.
    """

    actual: Condition
    assumed: Condition
    offered: Condition
    faults: Mapping[str, Fault] = {}


NOWHERE = Inclusion(NEVER, NEVER, NEVER)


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


@lru_cache(maxsize=4096)  # a payload has a thousand manifests, and only a few dozen ways of selecting clusters
def _read(selectors: tuple[tuple[str, str], ...], readable: bool, versioned: bool, release: Release) -> Inclusion:
    annotations = dict(selectors)
    profiles = frozenset(
        key.removeprefix(keys.INCLUDE) for key, value in selectors if key.startswith(keys.INCLUDE) and value == "true"
    )
    faults: dict[str, Fault] = {}
    capabilities = known_capabilities = gates_on = gates_off = NONE
    feature_sets = known_sets = None

    if release.has("capability-annotation") and annotations.get(keys.CAPABILITY):
        names = keys.read_names(annotations[keys.CAPABILITY], "+", release.capabilities)
        if not set(names.written) <= set(release.capabilities):
            faults[keys.CAPABILITY] = "unknown-name"
        capabilities = frozenset(names.meant)
        known_capabilities = capabilities.difference(names.unknown)
    if release.has("feature-set-annotation") and keys.FEATURE_SET in annotations:
        names = keys.read_names(annotations[keys.FEATURE_SET], ",", release.known_feature_sets)
        if not set(names.written) <= set(release.known_feature_sets):
            faults[keys.FEATURE_SET] = "unknown-name"
        feature_sets = frozenset(names.meant)
        known_sets = None if names.unknown or not names.meant else feature_sets
    if release.has("gate-means-tech-preview") and keys.FEATURE_GATE in annotations:
        if annotations[keys.FEATURE_GATE] != TECH_PREVIEW:
            faults[keys.FEATURE_GATE] = "not-tech-preview"
        feature_sets = known_sets = frozenset([TECH_PREVIEW])
    if release.has("gate-expressions") and keys.FEATURE_GATE in annotations:
        gates_on, gates_off = keys.read_gates(annotations[keys.FEATURE_GATE])
        if keys.FEATURE_SET in annotations:
            faults[keys.FEATURE_GATE] = "beside-feature-set"
        elif gates_on & gates_off:
            faults[keys.FEATURE_GATE] = "on-and-off"
    if release.has("major-version-annotation") and keys.MAJOR_VERSION in annotations:
        allowed = keys.allows_major(annotations[keys.MAJOR_VERSION], release.major)
        if versioned and allowed is False:
            return NOWHERE._replace(faults=faults | {keys.MAJOR_VERSION: "other-major"})
        if not versioned or allowed is None:
            faults[keys.MAJOR_VERSION] = "bad-list" if versioned else "wrong-kind"

    condition = Condition(profiles, feature_sets, gates_on, gates_off, capabilities)
    sound = readable and not faults
    if sound and not profiles.isdisjoint(release.profiles):
        return Inclusion(condition, condition, condition)
    real = profiles.intersection(release.profiles)
    both = gates_on & gates_off
    return Inclusion(
        condition if sound else NEVER,
        condition._replace(profiles=real or frozenset(release.profiles[:1])),
        Condition(real or None, known_sets, gates_on - both, gates_off - both, known_capabilities),
        faults,
    )

"""Which clusters the CVO applies a manifest on, and which its author seems to have meant."""

from typing import NamedTuple

from payload_lint.model.conditions.condition import NEVER, NONE, TECH_PREVIEW, Condition
from payload_lint.model.manifest import annotations as keys
from payload_lint.release.facts import Release


class Inclusion(NamedTuple):
    """Three readings of a manifest's annotations. They differ only if a mistake keeps it off every cluster.

    `actual` is the CVO's. `assumed` has the mistakes mended, and is the one under which the manifest is checked.
    `offered` is the most generous, and is what it counts as providing, so that the mistake is reported only once.
    """

    actual: Condition
    assumed: Condition
    offered: Condition


def read_inclusion(annotations: dict[str, str], readable: bool, versioned: bool, release: Release) -> Inclusion:
    """`readable` is false if the CVO sees no annotations; a `versioned` kind may name a major version."""
    profiles = frozenset(
        key.removeprefix(keys.INCLUDE)
        for key, value in annotations.items()
        if key.startswith(keys.INCLUDE) and value == "true"
    )
    sound = readable
    capabilities = known_capabilities = gates_on = gates_off = NONE
    feature_sets = known_sets = None

    if release.has("capability-annotation") and annotations.get(keys.CAPABILITY):
        names = keys.read_names(annotations[keys.CAPABILITY], "+", release.capabilities)
        sound &= set(names.written) <= set(release.capabilities)
        capabilities = frozenset(names.meant)
        known_capabilities = capabilities.difference(names.unknown)
    if release.has("feature-set-annotation") and keys.FEATURE_SET in annotations:
        names = keys.read_names(annotations[keys.FEATURE_SET], ",", release.known_feature_sets)
        sound &= set(names.written) <= set(release.known_feature_sets)
        feature_sets = frozenset(names.meant)
        known_sets = None if names.unknown or not names.meant else feature_sets
    if release.has("gate-means-tech-preview") and keys.FEATURE_GATE in annotations:
        sound &= annotations[keys.FEATURE_GATE] == TECH_PREVIEW
        feature_sets = known_sets = frozenset([TECH_PREVIEW])
    if release.has("gate-expressions") and keys.FEATURE_GATE in annotations:
        gates_on, gates_off = keys.read_gates(annotations[keys.FEATURE_GATE])
        sound &= keys.FEATURE_SET not in annotations and gates_on.isdisjoint(gates_off)
    if release.has("major-version-annotation") and keys.MAJOR_VERSION in annotations:
        allowed = keys.allows_major(annotations[keys.MAJOR_VERSION], release.major)
        if versioned and allowed is False:  # meant for another major version: no mistake
            return Inclusion(NEVER, NEVER, NEVER)
        sound &= versioned and allowed is True

    condition = Condition(profiles, feature_sets, gates_on, gates_off, capabilities)
    if sound and not profiles.isdisjoint(release.profiles):
        return Inclusion(condition, condition, condition)
    real = profiles.intersection(release.profiles)
    both = gates_on & gates_off
    return Inclusion(
        condition if sound else NEVER,
        condition._replace(profiles=real or frozenset(release.profiles[:1])),
        Condition(real or None, known_sets, gates_on - both, gates_off - both, known_capabilities),
    )

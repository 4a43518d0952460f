"""The table of feature gates in a payload's FeatureGate manifests."""

from collections.abc import Iterable

from payload_lint.model.conditions.condition import CUSTOM, DEFAULT, NEVER, Names
from payload_lint.model.conditions.solver import Gates
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.release.facts import Release


def read_gate_table(manifests: Iterable[Manifest], release: Release) -> Gates:
    """The table, which is empty and not complete if no manifest lists gates."""
    table: dict[tuple[str, str], Names] = {}
    known: set[str] = set()
    for manifest in manifests:
        if not manifest.is_a("FeatureGate") or manifest.condition == NEVER:
            continue
        profiles = [profile for profile in release.profiles if keys.INCLUDE + profile in manifest.annotations]
        feature_sets = manifest.annotations.get(keys.FEATURE_SET) or manifest["spec"]["featureSet"].text or DEFAULT
        for row in manifest["status"]["featureGates"]:
            enabled = frozenset(gate["name"].text for gate in row["enabled"])
            known.update(enabled, (gate["name"].text for gate in row["disabled"]))
            for feature_set in set(feature_sets.split(",")) - {CUSTOM}:
                table.update({(profile, feature_set): enabled for profile in profiles or release.profiles})
    return Gates(table, frozenset(known), complete=bool(known))

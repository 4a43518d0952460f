"""The table of feature gates in a payload's FeatureGate manifests."""

from collections.abc import Sequence

from payload_lint.model.conditions.condition import CUSTOM, DEFAULT, NEVER, NONE, TECH_PREVIEW, Names
from payload_lint.model.conditions.solver import Gates
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.release.facts import Release
from payload_lint.release.learnt import Setting


def read_gate_table(manifests: Sequence[Manifest], release: Release) -> Gates:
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
    named = {name for manifest in manifests for name in manifest.annotations.get(keys.FEATURE_SET, "").split(",")}
    named.update((feature_set for _, feature_set in table), (DEFAULT, CUSTOM, TECH_PREVIEW))
    unborn = frozenset(release.feature_sets).difference(named) if len({name for _, name in table}) > 1 else NONE
    return Gates(table, frozenset(known), complete=bool(known), unborn_sets=unborn)


def with_new_gates(gates: Gates, release: Release) -> Gates:
    """The table with the gates that it lacks, and that the input or the config names."""
    new = [gate for gate in release.learnt.gates if gate.name not in gates.known]
    placed = {gate.name: gate.on_in for gate in new if gate.on_in is not None}
    table = {}
    for (profile, feature_set), enabled in gates.table.items():
        setting = Setting(feature_set, release.is_hosted(profile))
        table[profile, feature_set] = enabled.union(name for name, on_in in placed.items() if setting in on_in)
    known = gates.known.union(placed)
    declared = frozenset(release.names("feature_gates")).union(gate.name for gate in new)
    return gates._replace(table=table, known=known, declared=declared - known)

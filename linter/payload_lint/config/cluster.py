"""One cluster, from flags; and what the files that describe one share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.model.conditions.condition import CUSTOM, DEFAULT, NONE, Cluster, Names
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.field import Field
from payload_lint.release.facts import Release
from payload_lint.util.wording import did_you_mean, listed

CAPABILITY_KEYS = ("baselineCapabilitySet", "additionalEnabledCapabilities")


class ClusterFlags(NamedTuple):
    """What the command line says of a cluster. None leaves the default, or the install config's value."""

    profile: str | None = None
    feature_set: str | None = None
    gates: tuple[str, ...] | None = None
    capabilities: tuple[str, ...] | None = None


def from_flags(flags: ClusterFlags, solver: Solver) -> Cluster:
    """The cluster with exactly these settings, even one that an installer would refuse."""
    release = solver.release
    base = solver.only or Cluster(release.profiles[0], capabilities=frozenset(release.capabilities))
    profile = flags.profile or base.profile
    require_known("--profile", "profile", [profile], release.profiles + release.names("unused_profiles"))
    feature_set = flags.feature_set or base.feature_set
    require_known("--feature-set", "feature set", [feature_set], release.known_feature_sets)
    if flags.gates or (flags.gates is not None and feature_set == CUSTOM):
        require_gates("--feature-gates", flags.gates, solver)
        gates = frozenset(flags.gates)
    elif solver.only and not flags.feature_set:
        gates = base.gates
    else:
        gates = own_gates(profile, feature_set, solver)
    capabilities = base.capabilities
    if flags.capabilities is not None:
        require_known("--capabilities", "capability", flags.capabilities, release.capabilities)
        capabilities = frozenset(flags.capabilities)
    return Cluster(profile, feature_set, gates, capabilities & solver.available_capabilities(feature_set, gates))


def make_cluster(
    solver: Solver, profile: str, feature_set: str, gates: Names, wanted: Names, forced: dict[str, bool]
) -> Cluster:
    """The cluster with some gates forced on or off, and with the capabilities that those `wanted` bring."""
    gates = frozenset(gate for gate in gates.union(forced) if forced.get(gate, True))
    capabilities = solver.least_capabilities(profile, gates, wanted & solver.available_capabilities(feature_set, gates))
    return Cluster(profile, feature_set, gates, capabilities, tuple(sorted(forced.items())))


def requested_capabilities(section: Field, release: Release) -> Names:
    """What the `capabilities` of an install config, or of a ClusterVersion's spec, ask for."""
    path = section.source.file.path
    if strays := typed(section, dict).mapping.keys() - CAPABILITY_KEYS:
        raise LintError(
            f'{path}: capabilities: unknown key "{min(strays)}"{did_you_mean(min(strays), CAPABILITY_KEYS)}'
        )
    baseline = typed(section["baselineCapabilitySet"], str).text or "vCurrent"
    require_known(f"{path}: baselineCapabilitySet", "baseline", [baseline], release.baselines)
    additional = [typed(item, str).text for item in typed(section["additionalEnabledCapabilities"], list)]
    require_known(f"{path}: additionalEnabledCapabilities", "capability", additional, release.capabilities)
    return release.baselines[baseline].union(additional)


def requested_feature_set(at: Field, release: Release) -> str:
    """The `featureSet` of an install config, or of a FeatureGate's spec."""
    name = typed(at, str).text or DEFAULT
    require_known(f"{at.source.file.path}: featureSet", "feature set", [name], release.known_feature_sets)
    return name


def stray_keys(holder: Field, wanted: Sequence[str]) -> Iterator[str]:
    """Notices about keys that do nothing, and look like a misspelt or misplaced one of `wanted`."""
    path = holder.source.file.path
    for key, at in holder.items():
        if key in CAPABILITY_KEYS:
            yield f"{path}: {at} does nothing there; it belongs under {holder['capabilities']}"
        elif key not in wanted and (hint := did_you_mean(key, wanted)):
            yield f"{path}: {at} is unknown, and was not used{hint}"


def own_gates(profile: str, feature_set: str, solver: Solver) -> Names:
    """The gates that a feature set turns on.

    A custom set starts from the default one. A profile that the table lacks has the gates of the default profile.
    """
    table, row = solver.gates.table, DEFAULT if feature_set == CUSTOM else feature_set
    return table.get((profile, row), table.get((solver.release.profiles[0], row), NONE))


def require_gates(where: str, gates: Iterable[str], solver: Solver) -> None:
    if solver.gates.complete and solver.release.has("gate-expressions"):
        require_known(where, "feature gate", gates, solver.gates.known | solver.gates.declared)


def require_known(where: str, noun: str, names: Iterable[str], choices: Iterable[str]) -> None:
    for name in names:
        if name not in choices:
            hint = did_you_mean(name, choices) or f"; it has {listed(sorted(choices), most=20) or 'none'}"
            raise LintError(f'{where}: this release has no {noun} "{name}"{hint}')


def typed(field: Field, wanted: type) -> Field:
    if field.value is not None and type(field.value) is not wanted:
        noun = "a mapping" if wanted is dict else "a list" if wanted is list else "a string"
        raise LintError(f"{field.source.file.path}: {field} must be {noun}")
    return field

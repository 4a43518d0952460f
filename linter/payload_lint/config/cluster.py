"""One cluster, from flags or from an install config."""

from collections.abc import Iterable
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.model.conditions.condition import CUSTOM, DEFAULT, NONE, Cluster, Names
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.field import Field, first_document
from payload_lint.read.files.source import SourceFile
from payload_lint.util.wording import did_you_mean, listed

_SIGNS = {"baseDomain", "platform", "capabilities", "featureSet", "featureGates", "controlPlane", "pullSecret"}


class ClusterFlags(NamedTuple):
    """What the command line says of a cluster. None leaves the default, or the install config's value."""

    profile: str | None = None
    feature_set: str | None = None
    gates: tuple[str, ...] | None = None
    capabilities: tuple[str, ...] | None = None


def from_flags(flags: ClusterFlags, solver: Solver) -> Cluster:
    """The cluster with exactly these settings, even one that an installer would refuse."""
    release, base = solver.release, solver.only
    profile = flags.profile or release.profiles[0]
    _known("--profile", "profile", [profile], release.profiles + release.names("unused_profiles"))
    feature_set = flags.feature_set or (base.feature_set if base else DEFAULT)
    _known("--feature-set", "feature set", [feature_set], release.known_feature_sets)
    if flags.gates or (flags.gates is not None and feature_set == CUSTOM):
        _known_gates("--feature-gates", flags.gates, solver)
        gates = frozenset(flags.gates)
    else:
        gates = base.gates if base and not flags.feature_set else _own_gates(profile, feature_set, solver)
    capabilities = solver.available_capabilities(gates)
    if flags.capabilities is not None:
        _known("--capabilities", "capability", flags.capabilities, release.capabilities)
        capabilities = capabilities.intersection(flags.capabilities)
    elif base:
        capabilities &= base.capabilities
    return Cluster(profile, feature_set, gates, capabilities)


def from_install_config(file: SourceFile, solver: Solver) -> Cluster:
    """The standalone cluster that an install-config.yaml describes."""
    path, root, release = file.path, first_document(file).at(), solver.release
    if "kind" in root or _SIGNS.isdisjoint(root.mapping):
        raise LintError(f"{path}: not an install config: it has none of {listed(sorted(_SIGNS), 'or', most=9)}")
    section = _typed(root["capabilities"], dict)
    if strays := section.mapping.keys() - (keys := ["baselineCapabilitySet", "additionalEnabledCapabilities"]):
        raise LintError(f'{path}: capabilities: unknown key "{min(strays)}"{did_you_mean(min(strays), keys)}')
    feature_set = _typed(root["featureSet"], str).text or DEFAULT
    _known(f"{path}: featureSet", "feature set", [feature_set], release.known_feature_sets)
    baseline = _typed(section["baselineCapabilitySet"], str).text or "vCurrent"
    _known(f"{path}: baselineCapabilitySet", "baseline", [baseline], release.baselines)
    additional = [_typed(item, str).text for item in _typed(section["additionalEnabledCapabilities"], list)]
    _known(f"{path}: additionalEnabledCapabilities", "capability", additional, release.capabilities)

    forced = {}
    for item in _typed(root["featureGates"], list):
        gate, _, state = item.text.partition("=")
        if state.lower() not in ("true", "false") or feature_set != CUSTOM:
            raise LintError(f"{path}: {item} must be NAME=true or NAME=false, with featureSet: {CUSTOM}")
        forced[gate] = state.lower() == "true"
    _known_gates(f"{path}: featureGates", forced, solver)
    profile = release.profiles[0]
    gates = frozenset(gate for gate in _own_gates(profile, feature_set, solver).union(forced) if forced.get(gate, True))
    wanted = release.baselines[baseline].union(additional) & solver.available_capabilities(gates)
    return Cluster(
        profile, feature_set, gates, solver.least_capabilities(profile, gates, wanted), tuple(sorted(forced.items()))
    )


def _own_gates(profile: str, feature_set: str, solver: Solver) -> Names:
    """The gates that a feature set turns on.

    A custom set starts from the default one. A profile that the table lacks has the gates of the default profile.
    """
    table, row = solver.gates.table, DEFAULT if feature_set == CUSTOM else feature_set
    return table.get((profile, row), table.get((solver.release.profiles[0], row), NONE))


def _known_gates(where: str, gates: Iterable[str], solver: Solver) -> None:
    if solver.gates.complete and solver.release.has("gate-expressions"):
        _known(where, "feature gate", gates, solver.gates.known | solver.gates.declared)


def _known(where: str, noun: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f"; it has {listed(sorted(known), most=20) or 'none'}"
            raise LintError(f'{where}: this release has no {noun} "{name}"{hint}')


def _typed(field: Field, wanted: type) -> Field:
    if field.value is not None and type(field.value) is not wanted:
        noun = "a mapping" if wanted is dict else "a list" if wanted is list else "a string"
        raise LintError(f"{field.source.file.path}: {field} must be {noun}")
    return field

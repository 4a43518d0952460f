"""The cluster that an install-config.yaml describes."""

from collections.abc import Iterator

from payload_lint.config.cluster import (
    make_cluster,
    own_gates,
    requested_capabilities,
    requested_feature_set,
    require_gates,
    stray_keys,
    typed,
)
from payload_lint.errors import LintError
from payload_lint.model.conditions.condition import CUSTOM, Cluster, Names
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.field import Field
from payload_lint.release.facts import Release
from payload_lint.util.wording import listed

_USED = ("capabilities", "featureSet", "featureGates", "platform")
_SIGNS = {*_USED, "baseDomain", "controlPlane", "pullSecret"}
_GO_BOOLEANS = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True) | dict.fromkeys(
    ("0", "f", "F", "false", "False", "FALSE"), False
)


def from_install_config(root: Field, solver: Solver, notices: list[str]) -> Cluster:
    """The standalone cluster that the installer would make."""
    path, release = root.source.file.path, solver.release
    if "kind" in root or _SIGNS.isdisjoint(root.mapping):
        raise LintError(f"{path}: not an install config: it has none of {listed(sorted(_SIGNS), 'or', most=9)}")
    wanted = requested_capabilities(root["capabilities"], release)
    feature_set = requested_feature_set(root["featureSet"], release)
    forced = {}
    for item in typed(root["featureGates"], list):
        gate, _, state = item.text.partition("=")
        if state not in _GO_BOOLEANS or feature_set != CUSTOM:
            raise LintError(f"{path}: {item} must be NAME=true or NAME=false, with featureSet: {CUSTOM}")
        forced[gate] = _GO_BOOLEANS[state]
    require_gates(f"{path}: featureGates", forced, solver)
    notices += stray_keys(root, _USED)
    notices += [f"{path}: the installer would refuse it: {why}" for why in _refusals(root["platform"], wanted, release)]
    profile = release.profiles[0]
    return make_cluster(solver, profile, feature_set, own_gates(profile, feature_set, solver), wanted, forced)


def _refusals(platforms: Field, wanted: Names, release: Release) -> Iterator[str]:
    for name in release.names("standalone_always_on"):
        if name not in wanted:
            yield f"the capability {name} is required"
    for rule in release.entries("capability_implications"):
        if not rule.get("hosted") and rule["capability"] in wanted and rule["implies"] not in wanted:
            yield f"the capability {rule['capability']} requires {rule['implies']}"
    for rule in release.entries("platform_capabilities"):
        for platform in platforms.mapping:
            if (
                rule["capability"] not in wanted
                and platform in rule.get("only", [platform])
                and platform not in rule.get("unless", [])
            ):
                yield f"the platform {platform} requires the capability {rule['capability']}"

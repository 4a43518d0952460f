"""Reads the capabilities and the feature gates out of the Go source of openshift/api."""

import re
from collections.abc import Sequence

from payload_lint.release.learnt import Capability, Gate, Setting, requirements_in

CAPABILITIES_FILE = "config/v1/types_cluster_version.go"
GATES_FILE = "features/features.go"

_COMMENT = re.compile(r"(?m)^[ \t]*//.*$")
_CAPABILITY = re.compile(r'\sClusterVersionCapability\s*=\s*"([\w-]+)"')
_GATED_ENUM = re.compile(r'FeatureGateAwareEnum:(\w{1,40})=([\w;"]*),enum=([\w;"-]*)')
_GATE = re.compile(r'newFeatureGate\(\s*"(\w+)"\s*\)')
_ENABLING_CALL = re.compile(r"\.\s*enable\w*\(")


def capabilities_in(source: str) -> list[Capability]:
    """The capabilities that CAPABILITIES_FILE declares."""
    any_of, all_of = _gates_by_capability(source, "featureGate"), _gates_by_capability(source, "requiredFeatureGate")
    requirements = requirements_in(source)
    capabilities = []
    for name in dict.fromkeys(_CAPABILITY.findall(_COMMENT.sub("", source))):
        gates = tuple(dict.fromkeys(any_of.get(name) or all_of.get(name, [])))
        if "" in gates:  # the enum that needs no gate has it
            gates = ()
        capabilities.append(Capability(name, gates, requires=requirements.get(name, ())))
    return capabilities


def _gates_by_capability(source: str, wanted_key: str) -> dict[str, list[str]]:
    """The gates that the markers of the enum name under one key."""
    gates: dict[str, list[str]] = {}
    for key, gate_list, names in _GATED_ENUM.findall(source):
        if key == wanted_key:
            for name in names.replace('"', "").split(";"):
                gates.setdefault(name, []).extend(gate_list.replace('"', "").split(";"))
    return gates


def gates_in(source: str, feature_sets: Sequence[str]) -> list[Gate]:
    """The gates that GATES_FILE declares, each with the settings that turn it on."""
    _, *parts = _GATE.split(_COMMENT.sub("", source))
    declarations = zip(parts[::2], parts[1::2], strict=True)
    return [Gate(name, _settings(text.partition("mustRegister")[0], feature_sets)) for name, text in declarations]


def _settings(declaration: str, feature_sets: Sequence[str]) -> tuple[Setting, ...] | None:
    """None if a call has a further condition, such as a version, or is written in a way that we do not know."""
    settings = []
    for call in _ENABLING_CALL.split(declaration)[1:]:
        words = {word.removeprefix("in") for word in re.findall(r"\w+", call)} - {"configv1", "ClusterProfile"}
        if not words <= {*feature_sets, "SelfManaged", "Hypershift"}:
            return None
        for feature_set in (name for name in feature_sets if name in words):
            if "Hypershift" not in words:
                settings.append(Setting(feature_set, hosted=False))
            if "SelfManaged" not in words:
                settings.append(Setting(feature_set, hosted=True))
    return tuple(settings)

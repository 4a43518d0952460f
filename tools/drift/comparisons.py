"""The facts that can be read from upstream's source, each as a set of words to compare with ours."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.release.facts import Release
from payload_lint.release.go_api import CAPABILITIES_FILE, capabilities_in
from payload_lint.release.learnt import Capability
from tools.drift.checkout import Checkout, Unreadable

_BUILDERS = "lib/resourcebuilder/resourcebuilder.go"
_HOSTED_API = "api/hypershift/v1beta1/hostedcluster_types.go"
_HOSTED_CONTROLLERS = "control-plane-operator/controllers/hostedcontrolplane/v2"


class Comparison(NamedTuple):
    """`fact` is a section of the release data, or else says where the code has it."""

    fact: str
    repository: str
    ours: Callable[[Release], Iterable[str]]
    theirs: Callable[[Checkout], Iterable[str]]


def _same_names(section: str, repository: str, theirs: Callable[[Checkout], Iterable[str]]) -> Comparison:
    return Comparison(section, repository, lambda release: release.names(section), theirs)


def _capabilities(api: Checkout) -> list[Capability]:
    capabilities = capabilities_in(api.text(CAPABILITIES_FILE))
    if not capabilities:
        raise Unreadable(f"{CAPABILITIES_FILE} declares no capability")
    return capabilities


def _with_gates(name: str, gates: Iterable[str]) -> str:
    return " behind ".join(filter(None, [name, " or ".join(sorted(gates))]))


def _our_capabilities(release: Release) -> list[str]:
    return [_with_gates(name, release.capability_gates.get(name, ())) for name in release.capabilities]


def _their_capabilities(api: Checkout) -> list[str]:
    return [_with_gates(capability.name, capability.gates) for capability in _capabilities(api)]


def _our_implications(release: Release) -> list[str]:
    entries = release.entries("capability_implications")
    return [f"{entry['capability']} requires {entry['implies']}" for entry in entries if not entry.get("hosted")]


def _their_implications(api: Checkout) -> list[str]:
    return [f"{one.name} requires {required}" for one in _capabilities(api) for required in one.requires]


def _our_baselines(release: Release) -> list[str]:
    return [f"{baseline} has {name}" for baseline, names in release.baselines.items() for name in names]


def _their_baselines(api: Checkout) -> list[str]:
    source = api.text(CAPABILITIES_FILE)
    values = dict(re.findall(r'(\w+) ClusterVersionCapability(?:Set)? = "([^"]+)"', source))
    members = []
    for baseline, constants in re.findall(r"(ClusterVersionCapabilitySet\w+): \{([^}]*)\}", source):
        for constant in re.findall(r"(?m)^\s*(\w+),", constants):
            members.append(f"{values.get(baseline, baseline)} has {values.get(constant, constant)}")
    return members


def _their_feature_sets(api: Checkout) -> list[str]:
    return [name or "Default" for name in api.find("config/v1/types_feature.go", r'\sFeatureSet = "(\w*)"')]


def _their_profiles(api: Checkout) -> list[str]:
    return api.find("features/util.go", rf'ClusterProfileName\("{re.escape(keys.INCLUDE)}([^"]+)"')


def _their_kubernetes(api: Checkout) -> list[str]:
    return [f"1.{minor}" for minor in api.find("go.mod", r"\sk8s\.io/api v0\.([0-9]+)")]


def _our_typed_kinds(release: Release) -> list[str]:
    """A ClusterOperator's builder is registered apart from the others."""
    return ["/".join(kind.split("/")[-2:]) for kind in release.typed_kinds if not kind.endswith("/ClusterOperator")]


def _their_typed_kinds(cvo: Checkout) -> list[str]:
    registrations = cvo.find(_BUILDERS, r'RegisterGVK\([a-z]+?(v[0-9]\w*\.SchemeGroupVersion\.WithKind\("\w+)')
    return [registration.replace('.SchemeGroupVersion.WithKind("', "/") for registration in registrations]


def _their_always_on(cvo: Checkout) -> list[str]:
    deployments = [path for path in cvo.blobs(["install"]) if path.endswith("_deployment.yaml")]
    flags = re.findall(r"--always-enable-capabilities=([\w,-]+)", "".join(map(cvo.text, deployments)))
    return [name for flag in flags for name in flag.split(",")]


def _our_selectors(release: Release) -> list[str]:
    selectors = [keys.INCLUDE, keys.EXCLUDE, keys.CAPABILITY, keys.FEATURE_SET]
    if release.has("gate-expressions"):
        selectors.append(keys.FEATURE_GATE)
    if release.has("major-version-annotation"):
        selectors.append(keys.MAJOR_VERSION)
    return selectors


def _their_selectors(library: Checkout) -> list[str]:
    return library.find("pkg/manifest/manifest.go", r'"([a-z.]+\.openshift\.io/[\w-]*)')


def _their_hosted_optional(hypershift: Checkout) -> list[str]:
    return hypershift.find(_HOSTED_API, r"[\w-]+", within=r"validation:Enum=(\S+)\s+type OptionalCapability ")


def _their_hosted_profile(hypershift: Checkout) -> list[str]:
    deployment = f"{_HOSTED_CONTROLLERS}/assets/cluster-version-operator/deployment.yaml"
    return hypershift.find(deployment, r"name: CLUSTER_PROFILE\s+value: (\S+)")


def _their_omitted_files(hypershift: Checkout) -> list[str]:
    path = f"{_HOSTED_CONTROLLERS}/cvo/deployment.go"
    return hypershift.find(path, r'"([^"]+)"', within=r"manifestsToOmit = \[\]string\{([^}]*)\}")


COMPARISONS = (
    Comparison("releases", "api", lambda release: [release.kubernetes], _their_kubernetes),
    Comparison("capabilities", "api", _our_capabilities, _their_capabilities),
    Comparison("capability_implications", "api", _our_implications, _their_implications),
    Comparison("baselines", "api", _our_baselines, _their_baselines),
    _same_names("feature_sets", "api", _their_feature_sets),
    _same_names("profiles", "api", _their_profiles),
    Comparison("typed_kinds", "cvo", _our_typed_kinds, _their_typed_kinds),
    _same_names("standalone_always_on", "cvo", _their_always_on),
    Comparison("the selectors in model/manifest/inclusion.py", "library-go", _our_selectors, _their_selectors),
    Comparison("profiles", "hypershift", lambda release: release.names("profiles", hosted=True), _their_hosted_profile),
    _same_names("hosted_optional", "hypershift", _their_hosted_optional),
    _same_names("hosted/omitted_files", "hypershift", _their_omitted_files),
)


def disagreements(comparison: Comparison, release: Release, checkout: Checkout) -> list[str]:
    """What only one side has. A fact that can no longer be read counts too."""
    try:
        theirs = set(comparison.theirs(checkout))
    except Unreadable as reason:
        return [f"cannot be compared: {reason}"]
    ours = set(comparison.ours(release))
    added = [f"only upstream has: {word}" for word in sorted(theirs - ours)]
    return added + [f"only our data has: {word}" for word in sorted(ours - theirs)]

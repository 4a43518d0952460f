"""Clusters and conditions in words."""

from payload_lint.model.conditions.condition import DEFAULT, Cluster, Condition
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.release.facts import Release
from payload_lint.util.wording import listed


def cluster_words(cluster: Cluster, release: Release) -> str:
    """A cluster, in the words of an install-config.yaml."""
    parts = []
    hosted = release.is_hosted(cluster.profile)
    if cluster.profile != release.profiles[0]:
        parts.append(f"{'hosted clusters, ' if hosted else ''}profile {cluster.profile}")
    if cluster.feature_set != DEFAULT:
        parts.append(f"featureSet: {cluster.feature_set}")
    if cluster.forced:
        parts.append(f"featureGates: [{', '.join(f'{gate}={str(on).lower()}' for gate, on in cluster.forced)}]")
    gated = release.capability_gates
    off = [
        c
        for c in release.capabilities
        if c not in cluster.capabilities and (c not in gated or cluster.gates & {*gated[c]})
    ]
    if cluster.any_capabilities:
        off = []
    if off and hosted:
        parts.append(f"disabled capabilities: [{', '.join(sorted(off))}]")
    elif off:
        more = f", additionalEnabledCapabilities: [{', '.join(sorted(cluster.capabilities))}]"
        parts.append(f"capabilities: {{baselineCapabilitySet: None{more if cluster.capabilities else ''}}}")
    return "; ".join(parts) or "a default install"


def condition_words(condition: Condition, release: Release) -> str:
    """The clusters that a condition selects, in plain words."""
    profiles = [p for p in release.profiles if condition.profiles is None or p in condition.profiles]
    sorts = listed(f"{'hosted' if release.is_hosted(profile) else 'standalone'}" for profile in profiles)
    limits = [
        f"feature set {listed(sorted(condition.feature_sets), 'or')}" if condition.feature_sets else "",
        *(f"feature gate {gate} on" for gate in sorted(condition.gates_on)),
        *(f"feature gate {gate} off" for gate in sorted(condition.gates_off)),
        *(f"capability {name} enabled" for name in sorted(condition.capabilities)),
    ]
    if any(limits):
        return f"{sorts} clusters with {listed(filter(None, limits), most=20)}"
    return "every cluster" if len(profiles) == len(release.profiles) else f"every {sorts} cluster"


def reach_words(manifest: Manifest, payload: Payload) -> str:
    """A sentence on the clusters that get a manifest."""
    verb = (
        "Deleted by updates of" if manifest.tombstone else "Created once on" if manifest.create_only else "Applied on"
    )
    if payload.solver.everywhere.find_cluster([manifest.inclusion.actual]):
        return f"{verb} {condition_words(manifest.inclusion.actual, payload.release)}."
    return f"{verb} no cluster" + (", on purpose." if manifest.excluded_on_purpose else ".")

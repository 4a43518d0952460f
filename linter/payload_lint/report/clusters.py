"""Clusters and conditions in words."""

from payload_lint.model.conditions.condition import DEFAULT, Cluster, Condition
from payload_lint.model.conditions.profiles import hosted, sort_of
from payload_lint.model.manifest.hosted import applied_on, hosted_profile_words, omitted_when_hosted
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.release.facts import Release
from payload_lint.util.wording import listed


def cluster_words(cluster: Cluster, release: Release, manifest: Manifest | None = None) -> str:
    """A cluster that gets a manifest, if one is given, in the words of an install-config.yaml."""
    parts = []
    is_hosted = release.is_hosted(cluster.profile)
    if is_hosted:
        parts.append(f"{hosted_profile_words(manifest, release)}, profile {cluster.profile}")
    elif cluster.profile != release.profiles[0]:
        parts.append(f"profile {cluster.profile}")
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
    if off and is_hosted:
        parts.append(f"disabled capabilities: [{', '.join(sorted(off))}]")
    elif off:
        more = f", additionalEnabledCapabilities: [{', '.join(sorted(cluster.capabilities))}]"
        parts.append(f"capabilities: {{baselineCapabilitySet: None{more if cluster.capabilities else ''}}}")
    return "; ".join(parts) or "a default install"


def condition_words(condition: Condition, release: Release) -> str:
    """The clusters that a condition selects, in plain words."""
    profiles = [p for p in release.profiles if condition.profiles is None or p in condition.profiles]
    sorts = listed(sort_of(profile, release) for profile in profiles)
    limits = []
    if condition.feature_sets:
        limits.append(f"feature set {listed(sorted(condition.feature_sets), 'or')}")
    limits += [f"feature gate {gate} on" for gate in sorted(condition.gates_on)]
    limits += [f"feature gate {gate} off" for gate in sorted(condition.gates_off)]
    limits += [f"capability {name} enabled" for name in sorted(condition.capabilities)]
    if limits:
        return f"{sorts} clusters with {listed(limits, most=20)}"
    if len(profiles) == len(release.profiles):
        return "every cluster"
    return f"every {sorts} cluster"


def reach_words(manifest: Manifest, payload: Payload) -> str:
    """A sentence on the clusters that get a manifest."""
    verb = "Applied on"
    if manifest.origin.is_operand:
        verb = "An operand: its operator may apply it on"
    elif manifest.tombstone:
        verb = "Deleted by updates of"
    elif manifest.create_only:
        verb = "Created once on"
    solver, release = payload.solver.everywhere, payload.release
    sentences = []
    if solver.find_cluster([applied_on(manifest, release)]):
        sentences.append(f"{verb} {condition_words(applied_on(manifest, release), release)}.")
    if omitted_when_hosted(manifest, release) and solver.find_cluster([manifest.inclusion.as_written, hosted(release)]):
        sentences.append("Hosted clusters do not get it, as HyperShift removes its file; IBM's managed service does.")
    if sentences:
        return " ".join(sentences)
    if manifest.excluded_on_purpose:
        return f"{verb} no cluster, on purpose."
    return f"{verb} no cluster."

"""What gaining or losing an object does to the rest of a cluster."""

from payload_lint.model.manifest.manifest import CRD, WEBHOOKS, Manifest
from payload_lint.model.schema.kinds import defined_kind

_RESTRICTING = (
    *WEBHOOKS,
    "AdminNetworkPolicy",
    "BaselineAdminNetworkPolicy",
    "ClusterResourceQuota",
    "EgressFirewall",
    "LimitRange",
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "NetworkPolicy",
    "PodDisruptionBudget",
    "ResourceQuota",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
)


def restricts_others(manifest: Manifest) -> bool:
    """Whether having the object can make requests or traffic fail that worked without it."""
    return manifest.is_a(*_RESTRICTING)


def goes_with(old: Manifest) -> str:
    """What else a cluster loses when the object is deleted."""
    if old.is_a(CRD):
        return f"every {defined_kind(old).kind or 'object of its kind'} on the cluster, those of users included"
    if old.is_a("Namespace"):
        return "everything in the namespace, whoever put it there"
    return ""

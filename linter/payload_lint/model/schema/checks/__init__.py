"""The API server's checks that a schema cannot express. Each yields a field and what is wrong with it."""

from collections.abc import Callable

from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import BINDINGS, CRD, ROLES, WEBHOOKS, WORKLOADS, Manifest
from payload_lint.model.schema.checks import crds, names, networking, others, policies, rbac, workloads
from payload_lint.model.schema.checks.names import Refusals
from payload_lint.model.schema.kinds import Kinds

_CHECKS: dict[str, Callable[[Manifest], Refusals]] = {
    **dict.fromkeys(WORKLOADS, workloads.workload_refusals),
    **dict.fromkeys(ROLES, rbac.role_refusals),
    **dict.fromkeys(BINDINGS, rbac.binding_refusals),
    **dict.fromkeys(WEBHOOKS, networking.webhook_refusals),
    **dict.fromkeys(("ConfigMap", "Secret"), others.data_refusals),
    "Service": networking.service_refusals,
    "NetworkPolicy": networking.policy_refusals,
    "PodDisruptionBudget": others.budget_refusals,
    "PriorityClass": others.priority_refusals,
    "FlowSchema": others.flow_refusals,
    "ImageStream": others.stream_refusals,
    "ValidatingAdmissionPolicy": policies.policy_refusals,
    "ValidatingAdmissionPolicyBinding": policies.binding_refusals,
}


def refusals(manifest: Manifest, kinds: Kinds) -> Refusals:
    """Everything for which the server would refuse to create the object. An unknown value may be one that it takes."""
    return ((at, fault) for at, fault in _refusals(manifest, kinds) if not at.is_unknown)


def _refusals(manifest: Manifest, kinds: Kinds) -> Refusals:
    yield from names.name(manifest, kinds)
    yield from names.metadata(manifest.metadata)
    version = manifest.metadata["resourceVersion"]
    if version.text.strip("0").isdigit():
        yield version, "may not be set on an object that is to be created"
    for owner in (owner for owner in manifest.metadata["ownerReferences"] if not _is_cvo(owner)):
        yield from ((owner[key], "is required") for key in ("apiVersion", "kind", "name", "uid") if not owner[key])
    if manifest.is_a("Namespace") and kinds.release.has("pod-security-admission"):
        yield from others.pod_security_refusals(manifest)
    if manifest.is_a(*_CHECKS):
        yield from _CHECKS[manifest.kind](manifest)
    elif manifest.is_a(CRD):
        yield from crds.crd_refusals(manifest, kinds)


def _is_cvo(owner: Field) -> bool:
    """The CVO replaces a reference to the ClusterVersion with its own."""
    return owner["kind"].equals("ClusterVersion") is not NO

"""The rule `network-policy-coverage`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint import WORKLOADS, Code, Finding, Payload, Related, grouped, keys, rule
from payload_lint.model.conditions.profiles import hosted
from payload_lint.model.manifest.hosted import hosted_profile_words
from payload_lint.model.workloads.network_policy import OTHER_PORT, Peer, Port, Traffic, allowing

CODES = {
    "absent": Code(
        "A namespace with workloads has no policy.",
        effect="any pod on the cluster can reach its pods",
        remedy="add a policy that denies all traffic, and others that allow what is needed",
    ),
    "profile": Code(
        "A policy is left out of a profile that its namespace is in.",
        effect="the clusters of that profile will have other rules for traffic",
        remedy="add the profile to the policy",
    ),
    "api-port": Code(
        "On hosted clusters, a pod may reach the API server on its usual port only.",
        effect="it will be cut off where the API server listens on another port",
    ),
}


@rule("network-policy-coverage", "note", default=False, codes=CODES, origins=("payload", "operand"))
def network_policy_coverage(payload: Payload) -> Iterator[Finding]:
    """A platform namespace whose NetworkPolicies are absent, or do not suit hosted clusters.

    Policies go wherever their namespace does. The API server of a hosted cluster may listen on any port, so a policy
    for that profile allows all egress to it. Only `absent` applies to operands, which have no profiles.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       annotations: {include.release.openshift.io/ibm-cloud-managed: "true"}
     # manifests/01_policy.yaml
     apiVersion: networking.k8s.io/v1
     kind: NetworkPolicy
     metadata:
       name: deny
       namespace: openshift-lamp
       annotations:
         include.release.openshift.io/self-managed-high-availability: "true"
    +    include.release.openshift.io/ibm-cloud-managed: "true"
     spec: {podSelector: {}}
    ```
    """
    expected = payload.release.names("conventions/network_policies_expected")
    for namespace in payload.of_kind("Namespace"):
        policies = payload.among(namespace.name, "NetworkPolicy")
        in_use = any(not workload.pod["hostNetwork"] for workload in payload.among(namespace.name, *WORKLOADS))
        if in_use and not policies and any(fnmatchcase(namespace.name, glob) for glob in expected):
            yield Finding(namespace.title, f"{namespace} has no NetworkPolicy", code="absent")
        for variants in grouped((p for p in policies if not p.origin.is_index), lambda policy: policy.name).values():
            covered = [variant.inclusion.as_provider.profile_part for variant in variants]
            witness = payload.solver.find_cluster([namespace.condition], covered)
            if witness and not namespace.origin.is_operand:  # an operator suits its operands to the cluster
                message = f"{variants[0]} is not in the profile {witness.profile}, and its namespace is"
                yield Finding(variants[0].metadata["annotations"], message, code="profile", witness=witness)
    yield from _fixed_api_port(payload.without_operands)


def _fixed_api_port(payload: Payload) -> Iterator[Finding]:
    (server,) = payload.release.entries("api_server")
    peer = Peer(tuple({keys.NAMESPACE_NAME: name} for name in server["names"]))

    for workload in (m for m in payload.of_kind(*WORKLOADS) if not m.pod["hostNetwork"]):
        labels, where = workload.pod_labels.mapping, [workload.condition, hosted(payload.release)]
        policies = [
            p
            for p in payload.among(workload.namespace, "NetworkPolicy")
            if payload.solver.find_cluster([*where, p.condition])
        ]
        usual, other = (
            allowing(policies, labels, Traffic("Egress", peer, Port(n))) for n in (server["port"], OTHER_PORT)
        )
        if usual and not other:
            clusters = hosted_profile_words(workload, payload.release)
            yield Finding(
                workload.pod_labels,
                f"on {clusters}, {workload} may reach the API server on port {server['port']} only",
                code="api-port",
                related=[Related(policy.title, f"{policy} allows that port") for policy in usual],
                witness=payload.solver.find_cluster(where),
                remedy="allow egress on every port",
            )

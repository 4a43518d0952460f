"""The rule `pod-isolated`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.workloads.chain import breaks
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "api-server": Code("No policy lets it reach the API server.", blocks="both"),
    "install-order": Code("The policy that does comes after its ClusterOperator.", blocks="installs"),
    "update-order": Code("An update cuts it off, and waits before it lets it through again.", blocks="updates"),
    "closed-port": Code("A port that a Service, a monitor or a webhook uses is closed.", "warning"),
}


@rule("pod-isolated", "error", codes=CODES)
def pod_isolated(payload: Payload) -> Iterator[Finding]:
    """A pod that NetworkPolicies cut off from the API server, or whose ports they close.

    All the policies of a namespace count together, whichever component ships them. The order matters too: a policy that
    denies must not be applied long before the one that allows. Pods on the host network are not affected.

    It is a warning for a workload that is not the operator of a ClusterOperator, and for a closed port, since an
    operator that runs can create more policies.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
     # manifests/01_policy.yaml
     apiVersion: networking.k8s.io/v1
     kind: NetworkPolicy
     metadata: {name: lamp, namespace: openshift-lamp}
     spec:
       podSelector: {}
       policyTypes: [Egress]
    +  egress: [{ports: [{port: 6443}]}]
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: openshift-lamp}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    yield from findings_for(breaks(payload, "egress", "ingress"), payload)

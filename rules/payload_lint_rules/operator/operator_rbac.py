"""The rule `operator-rbac`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.workloads.chain import breaks
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "write": Code("It may neither update nor patch `clusteroperators/status`.", blocks="both"),
    "no-token": Code("Its pods get no token to prove their account with.", "warning"),
    "read": Code("It may neither get nor list `clusteroperators`.", "warning"),
}


@rule("operator-rbac", "error", codes=CODES)
def operator_rbac(payload: Payload) -> Iterator[Finding]:
    """An operator whose account may not write the status of its ClusterOperator.

    Bindings count through groups, wildcards and aggregated roles, and only on the clusters that get both the binding
    and its role. A role that no manifest defines may grant anything. It is a warning in a component that is not known
    to be whole, since another may hold the binding.

    ```diff
     # manifests/01_rights.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp}
     rules:
     - apiGroups: [config.openshift.io]
    -  resources: [clusteroperators]
    +  resources: [clusteroperators, clusteroperators/status]
       verbs: [get, update]
     ---
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRoleBinding
     metadata: {name: lamp}
     roleRef: {kind: ClusterRole, name: lamp}
     subjects: [{kind: ServiceAccount, name: default, namespace: default}]
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
     # manifests/09_status.yaml
     apiVersion: config.openshift.io/v1
     kind: ClusterOperator
     metadata: {name: lamp}
     status:
       versions: [{name: operator, version: 0.0.1-snapshot}]
    ```
    """
    yield from findings_for(breaks(payload, "rights"), payload)

"""The rule `pod-refused`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.workloads.chain import breaks
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "unknown-scc": Code("The required SCC does not exist.", blocks="both"),
    "scc-not-usable": Code("The account may not use the required SCC.", blocks="both"),
    "scc-refuses": Code("The required SCC refuses the pod.", blocks="both"),
    "no-scc": Code("No SCC that the account may use admits the pod.", blocks="both"),
    "pod-security": Code("The pod breaks the level that its namespace enforces.", blocks="both"),
    "pod-security-default": Code("It breaks `restricted`, which a feature gate makes the default.", blocks="both"),
}


@rule("pod-refused", "error", codes=CODES)
def pod_refused(payload: Payload) -> Iterator[Finding]:
    """A pod that SCC admission or Pod Security refuses.

    The workload is stored, and never gets a pod. The SCC that the pod requires must exist, be usable by its account,
    and admit it; with none required, some usable SCC must. That SCC fills in what the pod leaves unset, and then the
    level of the namespace applies. Namespaces with a run level skip SCCs, so nothing is filled in there.

    It is a warning for a workload that is not the operator of a ClusterOperator, and where the SCCs come from the
    release index.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       labels: {openshift.io/run-level: "0", pod-security.kubernetes.io/enforce: baseline}
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: openshift-lamp}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
    -      hostNetwork: true
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    yield from findings_for(breaks(payload, "admission"), payload)

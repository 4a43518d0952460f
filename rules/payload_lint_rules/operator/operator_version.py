"""The rule `operator-version`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.workloads.chain import breaks
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "not-told": Code("Nothing carries the version."),
    "create-only": Code("The Deployment is create-only, and keeps its first version.", "error", "updates"),
    "other-version": Code("The usual variable has another version."),
    "misspelt-variable": Code("The usual variable is misspelt."),
}


@rule("operator-version", "warning", codes=CODES)
def operator_version(payload: Payload) -> Iterator[Finding]:
    """An operator that is not told the version which its ClusterOperator is awaited at.

    Installs pass, as they do not compare versions. An update waits until the operator reports each one as written, so
    something in its pod or in a ConfigMap that it reads must carry it. It is a warning, since a program may learn its
    version in another way, unless the Deployment is never updated at all.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers:
           - name: operator
             image: example.com/lamp
    +        env: [{name: RELEASE_VERSION, value: 0.0.1-snapshot}]
     # manifests/09_status.yaml
     apiVersion: config.openshift.io/v1
     kind: ClusterOperator
     metadata: {name: lamp}
     status:
       versions: [{name: operator, version: 0.0.1-snapshot}]
    ```
    """
    yield from findings_for(breaks(payload, "version"), payload)

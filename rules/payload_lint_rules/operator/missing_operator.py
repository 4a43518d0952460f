"""The rule `missing-operator`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Manifest, Payload, SetValue, rule
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.workloads.chain import breaks
from payload_lint_rules.needs.gating import RISK, with_capabilities
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "absent": Code("No Deployment reports it.", blocks="both"),
    "deleted": Code("Its operator has a tombstone.", blocks="both"),
    "left-out": Code("Some standalone clusters get it without its operator.", blocks="both"),
    "no-pods": Code("Its operator is paused, or scaled to zero.", blocks="both"),
    "hosted": Code("Hosted clusters get it without its operator.", "warning"),
}


@rule("missing-operator", "error", codes=CODES)
def missing_operator(payload: Payload) -> Iterator[Finding]:
    """A ClusterOperator on a cluster that does not get the Deployment which reports it.

    The CVO waits at a ClusterOperator for ever. The Deployment may have been removed or deleted, or have a capability,
    a feature set or a gate that the ClusterOperator lacks.

    It is a warning on hosted clusters, where HyperShift may run the operator elsewhere; and in a component that has no
    Deployment and is not known to be whole, since the operator may ship from another image.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata:
       name: lamp-operator
       namespace: default
    -  annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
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

    Fix safety: unsafe. It gives the ClusterOperator the capability of its operator. If the ClusterOperator has shipped
    without it, an update turns the capability on for clusters that opted out.
    """
    for found in breaks(payload, "reporter"):
        for finding in findings_for([found], payload):
            operators = [cure[0] for cure in found.cures]
            gated = _gating(found.workload, operators, payload) if found.code == "left-out" else None
            yield finding._replace(fix=Fix([gated], RISK)) if gated else finding


def _gating(status: Manifest, operators: list[Manifest], payload: Payload) -> SetValue | None:
    """Give the ClusterOperator the capabilities of its operator, if they are all that keeps the two apart."""
    own = [m.condition for m in operators if payload.solver.find_cluster([m.condition, standalone(payload.release)])]
    missing = (
        frozenset.intersection(*(condition.capabilities for condition in own)) - status.condition.capabilities
        if own
        else None
    )
    gated = status.condition._replace(capabilities=status.condition.capabilities | missing) if missing else None
    if (
        not missing
        or not gated
        or status.indexed
        or payload.solver.find_cluster([gated, standalone(payload.release)], own)
    ):
        return None
    return with_capabilities(status, missing)

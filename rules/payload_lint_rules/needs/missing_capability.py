"""The rule `missing-capability`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Manifest, Payload, keys, quoted, rule
from payload_lint.model.workloads.operators import cluster_operators_by_deployment
from payload_lint_rules.needs.gating import RISK, with_capabilities
from payload_lint_rules.needs.hard_needs import by_manifest, narrowed_for_others, only_indexed, unmet_finding

CODES = {
    "namespace": Code("Its Namespace needs the capability.", blocks="both"),
    "api": Code("Its CRD or API needs the capability.", blocks="both"),
    "future-hosted": Code(
        "Only hosted clusters would be hit, and they cannot turn the capability off yet.", "warning", rests_on_data=True
    ),
}


@rule("missing-capability", "error", codes=CODES)
def missing_capability(payload: Payload) -> Iterator[Finding]:
    """An object whose Namespace, CRD or API needs a capability that the object does not.

    With the capability off, the CVO still applies the object, the API server refuses it, and the install never
    finishes (Bugzilla 2070792). It is a warning if it would hit only hosted clusters, and they cannot yet turn the
    capability off; or if the only evidence is the release index's copy of the component's own CRD.

    Operands are not checked, since only the CVO reads these annotations.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       annotations: {capability.openshift.io/name: Console}
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata:
       name: lamp-operator
       namespace: openshift-lamp
    +  annotations: {capability.openshift.io/name: Console}
    ```

    Fix safety: unsafe. If the object has shipped without the capability, an update turns it on for clusters that
    opted out. An operator is gated together with its ClusterOperator.
    """
    yield from narrowed_for_others(payload, "capability")
    for manifest, unmet_needs in by_manifest(payload, "capability"):
        missing = {
            c
            for unmet in unmet_needs
            if unmet.nearest
            for c in unmet.nearest.condition.capabilities - unmet.witness.capabilities
        }
        edit = with_capabilities(manifest, missing)
        stale = only_indexed(unmet_needs, manifest.file.component) and not unmet_needs[0].need.target.name
        finding = unmet_finding(manifest, unmet_needs, keys.CAPABILITY, "exists only with it", payload, stale)
        yield finding._replace(
            code="future-hosted" if unmet_needs[0].future_hosted else finding.code,
            label=f"does not require the capability {quoted(missing)}",
            remedy=f"{'write' if edit.at.text else 'add'} {keys.CAPABILITY}: {edit.value}",
            fix=_fix(manifest, missing, payload),
        )


def _fix(manifest: Manifest, missing: set[str], payload: Payload) -> Fix | None:
    """A ClusterOperator that outlived its operator would hang the install, so it is gated too, or neither is."""
    edits = [with_capabilities(manifest, missing)]
    for status in cluster_operators_by_deployment(payload).get(manifest, []):
        lacking = missing - status.condition.capabilities
        if lacking:
            if status.origin.is_index:
                return None
            edits.append(with_capabilities(status, lacking))
    return Fix(edits, RISK)

"""The rule `unlisted-object`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.schema.kinds import plural_of

CODES = {
    "cluster-rbac": Code("A ClusterRole or a ClusterRoleBinding is left out.", remedy="add it to relatedObjects"),
}


@rule("unlisted-object", "note", default=False, codes=CODES)
def unlisted_object(payload: Payload) -> Iterator[Finding]:
    """A cluster-scoped role or binding that its component's ClusterOperator leaves out of `relatedObjects`.

    A listed namespace brings what is in it, but nothing else leads must-gather to cluster-scoped RBAC.

    Operands are not checked, since an operator that runs lists them itself.

    ```diff
     # manifests/09_clusteroperator.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp}
     ---
     apiVersion: config.openshift.io/v1
     kind: ClusterOperator
     metadata: {name: lamp}
     status:
       relatedObjects:
       - {group: "", resource: namespaces, name: openshift-lamp}
    +  - {group: rbac.authorization.k8s.io, resource: clusterroles, name: lamp}
    ```
    """
    for status in payload.of_kind("ClusterOperator"):
        related = status["status"]["relatedObjects"]
        if not related:
            continue  # clusteroperator-status reports that
        named = {(entry["resource"].text, entry["name"].text) for entry in related}
        for manifest in payload.in_component[status.file.component]:
            resource = plural_of(manifest.kind)
            is_named = (resource, manifest.name) in named or (resource, "") in named
            if manifest.is_a("ClusterRole", "ClusterRoleBinding") and not is_named:
                yield Finding(
                    related,
                    f"the relatedObjects of {status} leave out {manifest}",
                    effect="must-gather misses it while the operator has not started",
                    fingerprint=f"{manifest.kind}/{manifest.name}",
                )

"""The rule `unlisted-object`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.schema.kinds import plural_of

CODES = {
    "cluster-rbac": Code("A ClusterRole or a ClusterRoleBinding is left out."),
}


@rule("unlisted-object", "note", default=False, codes=CODES)
def unlisted_object(payload: Payload) -> Iterator[Finding]:
    """A cluster-scoped role or binding that its component's ClusterOperator leaves out of `relatedObjects`.

    A listed namespace brings what is in it, but nothing else leads must-gather to cluster-scoped RBAC.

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
        listed = {(entry["resource"].text, entry["name"].text) for entry in related}
        for manifest in payload.in_component[status.file.component] if related else ():
            resource = plural_of(manifest.kind)
            if manifest.is_a("ClusterRole", "ClusterRoleBinding") and listed.isdisjoint(
                [(resource, manifest.name), (resource, "")]
            ):
                yield Finding(
                    related,
                    f"the relatedObjects of {status} leave out {manifest}",
                    effect="must-gather misses it while the operator has not started",
                    fingerprint=str(manifest),
                )

"""The rule `missing-create-only`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Payload, SetValue, keys, rule

CODES = {
    "singleton": Code("The CVO reconciles its `spec`."),
}


@rule("missing-create-only", "warning", codes=CODES)
def missing_create_only(payload: Payload) -> Iterator[Finding]:
    """A configuration singleton, named `cluster`, that is not create-only.

    Administrators edit such objects, and the CVO puts the manifest's whole `spec` back within minutes.

    ```diff
     # manifests/01_config.yaml
     apiVersion: operator.openshift.io/v1
     kind: ServiceCA
     metadata:
       name: cluster
    +  annotations: {release.openshift.io/create-only: "true"}
     spec: {managementState: Managed}
    ```

    Fix safety: unsafe. Later changes to the manifest no longer reach existing clusters.
    """
    for manifest in payload.live:
        configuration = manifest.group.endswith(".openshift.io") and not payload.kinds.is_typed(manifest)
        if configuration and manifest.name == "cluster" and "spec" in manifest.body and not manifest.create_only:
            at = manifest.annotation(keys.CREATE_ONLY)
            yield Finding(
                at,
                f"{manifest} is not create-only",
                effect="the CVO will undo an administrator's changes to its spec",
                remedy=f'add {keys.CREATE_ONLY}: "true"',
                fix=Fix([SetValue(at, "true")], "later changes to the manifest will no longer reach existing clusters"),
            )

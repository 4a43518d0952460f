"""Objects that the CVO keeps overwriting."""

from collections.abc import Iterator

from payload_lint import CRD, WEBHOOKS, Field, Finding, Fix, Manifest, Payload, SetValue, keys, rule

NOT_COMPARED = ("apiVersion", "kind", "metadata", "status")
FOR_EVER = "the CVO rewrites the object on every pass, for ever"


@rule("missing-create-only", "warning")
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
    """
    for manifest in payload.live:
        configuration = manifest.group.endswith(".openshift.io") and not payload.kinds.is_typed(manifest)
        if configuration and manifest.name == "cluster" and "spec" in manifest.body and not manifest.create_only:
            at = manifest.annotation(keys.CREATE_ONLY)
            yield Finding(
                at,
                f"{manifest} is not create-only",
                effect="the CVO undoes an administrator's changes to its spec",
                remedy=f'add {keys.CREATE_ONLY}: "true"',
                fix=Fix([SetValue(at, "true")], "later changes to the manifest will no longer reach existing clusters"),
            )


@rule("reconcile-fight", "warning")
def reconcile_fight(payload: Payload) -> Iterator[Finding]:
    """An object that never matches its manifest, so that the CVO rewrites it on every pass.

    Either another controller fills in a field that the CVO then wipes (a CA bundle, aggregated rules), or the
    manifest spells out an empty value that the server does not store.

    ```diff
     # manifests/01_priority.yaml
     apiVersion: scheduling.k8s.io/v1
     kind: PriorityClass
     metadata: {name: lamp-critical}
     value: 1000
    -globalDefault: false
    ```
    """
    for manifest in (manifest for manifest in payload.live if not manifest.create_only):
        for at, rival in _contested(manifest, payload):
            message = f"the CVO and {rival} undo each other's changes to {manifest}"
            yield Finding(at, message, effect=FOR_EVER, remedy="leave the field out, or make the object create-only")
        if manifest.group in payload.kinds.built_in_groups and not payload.kinds.is_typed(manifest):
            for at in _unstored(manifest):
                message = f"{manifest} sets {at}, which the server does not store as written"
                yield Finding(at, message, effect=FOR_EVER, remedy="write it as data" if at.value else "leave it out")


def _contested(manifest: Manifest, payload: Payload) -> Iterator[tuple[Field, str]]:
    release = payload.release
    injected = next((key for key in keys.INJECT_SERVICE_CA if manifest.annotations.get(key) == "true"), None)
    if manifest.is_a("ConfigMap"):
        if injected and manifest["data"]:
            yield manifest["data"], "the service CA"
        elif manifest.labels.get(keys.INJECT_TRUSTED_CA) == "true" and "ca-bundle.crt" in manifest["data"]:
            yield manifest["data"]["ca-bundle.crt"], "the network operator"
    elif injected and (
        manifest.is_a(*WEBHOOKS, "APIService") or (manifest.is_a(CRD) and manifest["spec"]["conversion"]["webhook"])
    ):
        if not (payload.kinds.is_typed(manifest) and release.has("injected-ca-bundle-kept")):
            yield manifest.annotation(injected), "the service CA"
    elif manifest.is_a("ClusterRole") and manifest["aggregationRule"] and not release.has("aggregated-rules-kept"):
        yield manifest["aggregationRule"], "the aggregation controller"


def _unstored(manifest: Manifest) -> Iterator[Field]:
    """On the generic path the CVO compares the manifest with what it reads back, in which these are absent.

    Deeper down a zero may be a pointer that Go keeps, so there only an empty list is certain.
    """
    for key, field in manifest.at().items():
        if key not in NOT_COMPARED:
            zero = field.value is False or field.value in ("", []) or (field.value == {} and key != "spec")
            if zero or (key == "stringData" and manifest.is_a("Secret")):
                yield field
            yield from (child for _, child in field.items() if child.value == [])

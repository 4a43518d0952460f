"""The rule `reconcile-fight`."""

from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Manifest, Payload, keys, rule
from payload_lint.model.manifest.manifest import CRD, WEBHOOKS
from payload_lint_rules.apply.generic_path import NOT_COMPARED

FOR_EVER = "the CVO will rewrite the object on every pass, for ever"
CODES = {
    "other-controller": Code("Another controller fills in a field that the CVO wipes."),
    "not-stored": Code("The server does not store a value as it is written."),
}


@rule("reconcile-fight", "warning", codes=CODES)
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
            yield Finding(
                at,
                message,
                code="other-controller",
                effect=FOR_EVER,
                remedy="leave the field out, or make the object create-only",
            )
        if manifest.group in payload.kinds.built_in_groups and not payload.kinds.is_typed(manifest):
            for at in _unstored(manifest):
                message = f"{manifest} sets {at}, which the server does not store as written"
                yield Finding(
                    at,
                    message,
                    code="not-stored",
                    effect=FOR_EVER,
                    remedy="write it as data" if at.value else "leave it out",
                )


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

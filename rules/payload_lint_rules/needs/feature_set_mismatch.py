"""The rule `feature-set-mismatch`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, keys, rule
from payload_lint_rules.needs.hard_needs import by_manifest, narrowed_for_others, only_indexed, unmet_finding

CODES = {
    "namespace": Code("Its Namespace is left out under some feature set or gates.", blocks="both"),
    "api": Code("Its CRD or API is left out under some feature set or gates.", blocks="both"),
}


@rule("feature-set-mismatch", "error", codes=CODES)
def feature_set_mismatch(payload: Payload) -> Iterator[Finding]:
    """An object that is applied under a feature set or gates that its Namespace or CRD is not.

    A CRD often ships in one variant for each feature set, and no set implies another. If the variants leave one out,
    an install with that set never finishes. It is a warning if the only evidence is the index of the newest release,
    in which features are still being promoted, or any index's copy of the component's own CRD.

    Operands are not checked, since only the CVO reads these annotations.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata:
       name: lamp-operator
       namespace: openshift-lamp
    -  annotations: {release.openshift.io/feature-set: "TechPreviewNoUpgrade,CustomNoUpgrade"}
    +  annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
    ```
    """
    yield from narrowed_for_others(payload, "feature-set")
    for manifest, unmet_needs in by_manifest(payload, "feature-set"):
        key = keys.FEATURE_GATE if manifest.condition.gates_on | manifest.condition.gates_off else keys.FEATURE_SET
        stale = only_indexed(unmet_needs, manifest.file.component if payload.release.next else None)
        finding = unmet_finding(manifest, unmet_needs, key, "ships in no variant for that cluster", payload, stale)
        yield finding._replace(remedy="ship what it needs for that feature set too, or gate the object in the same way")

"""The rule `profile-mismatch`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, keys, rule
from payload_lint_rules.needs.hard_needs import by_manifest, narrowed_for_others, only_indexed, unmet_finding

CODES = {
    "namespace": Code("Its Namespace is not in the profile.", blocks="both"),
    "api": Code("Its CRD or API is not in the profile.", blocks="both"),
}


@rule("profile-mismatch", "error", codes=CODES)
def profile_mismatch(payload: Payload) -> Iterator[Finding]:
    """An object in a profile that its Namespace or CRD is not in.

    Clusters of that profile get the object and not what it needs, so their installs never finish. It is a warning if
    the only evidence is the release index's copy of the component's own CRD, since the vendored one may be newer.

    Operands are not checked, since only the CVO reads these annotations.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       annotations:
         include.release.openshift.io/self-managed-high-availability: "true"
    +    include.release.openshift.io/ibm-cloud-managed: "true"
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata:
       name: lamp-operator
       namespace: openshift-lamp
       annotations:
         include.release.openshift.io/self-managed-high-availability: "true"
         include.release.openshift.io/ibm-cloud-managed: "true"
    ```
    """
    yield from narrowed_for_others(payload, "profile")
    for manifest, unmet_needs in by_manifest(payload, "profile"):
        stale = only_indexed(unmet_needs, manifest.file.component)
        finding = unmet_finding(
            manifest,
            unmet_needs,
            keys.INCLUDE + unmet_needs[0].witness.profile,
            "is not in that profile",
            payload,
            stale,
        )
        yield finding._replace(remedy=f"put both in the profile {unmet_needs[0].witness.profile}, or neither")

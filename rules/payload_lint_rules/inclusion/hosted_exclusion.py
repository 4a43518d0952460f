"""The rule `hosted-exclusion`."""

from collections.abc import Iterator
from itertools import product

from payload_lint import Code, Finding, Manifest, Payload, Related, keys, rule
from payload_lint.model.conditions.profiles import hosted
from payload_lint.model.manifest.hosted import omitted_when_hosted
from payload_lint.model.manifest.manifest import UNKNOWN_COMPONENT
from payload_lint.model.update.successions import deployed_variants, updating_cluster

CODES = {
    "exclude-annotation": Code("It relies on an annotation that HyperShift does not read.", "note"),
    "renamed-file": Code("HyperShift removes it by a file name that it no longer has.", rests_on_data=True),
}


@rule("hosted-exclusion", "warning", codes=CODES)
def hosted_exclusion(payload: Payload) -> Iterator[Finding]:
    """An object that is meant to stay off hosted clusters, and reaches them.

    Only leaving out the profile `ibm-cloud-managed` keeps an object off them. HyperShift does not read
    `exclude.release.openshift.io/internal-openshift-hosted`. It does remove some files from a payload, by their exact
    names, so renaming one brings back an operator that HyperShift also runs in its control plane.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       annotations:
         include.release.openshift.io/self-managed-high-availability: "true"
    -    include.release.openshift.io/ibm-cloud-managed: "true"
         exclude.release.openshift.io/internal-openshift-hosted: "true"
    ```
    """
    release = payload.release
    excludes = [keys.EXCLUDE + name for name in release.names("exclude_identifiers")]
    renamed = _once_omitted(payload)
    for manifest in payload.live:
        key = next((key for key in excludes if manifest.annotations.get(key) == "true"), None)
        kept_out = manifest.is_a("Deployment") and f"{manifest.namespace}/{manifest.name}" in release.names(
            "hosted/kept_out"
        )
        if not (key or kept_out or manifest in renamed) or omitted_when_hosted(manifest, release):
            continue
        witness = payload.solver.find_cluster([manifest.inclusion.as_written, hosted(release)])
        if not witness:
            continue
        if (kept_out or manifest in renamed) and manifest.file.component != UNKNOWN_COMPONENT:
            yield Finding(
                manifest.title,
                f"HyperShift removes {manifest} by the name of its file, and does not know {manifest.file.name}",
                code="renamed-file",
                related=[Related(renamed[manifest].title, "the object was in this file before")]
                if manifest in renamed
                else [],
                witness=witness,
                effect="hosted clusters will get it",
                remedy=f"keep the old name, or take the object out of the profile {witness.profile}",
                cause=manifest.file.name,
            )
        elif key:
            yield Finding(
                manifest.annotation(key),
                f"{manifest} is both in the hosted profile and excluded from hosted clusters",
                code="exclude-annotation",
                witness=witness,
                effect="HyperShift does not read the exclusion, so its clusters will get the object",
                remedy=f"remove the profile {witness.profile}, or the exclusion if those clusters should get it",
                cause="HyperShift",
            )


def _once_omitted(payload: Payload) -> dict[Manifest, Manifest]:
    """For each manifest whose object was in a file that HyperShift removes, the old manifest."""
    omitted = {}
    for start, new in product(payload.cvo.starts, payload.live):
        for old in deployed_variants(start, new, payload):
            is_omitted = omitted_when_hosted(old, payload.release) and not old.origin.is_index
            if is_omitted and updating_cluster(payload, start, old, [new.condition]):
                omitted[new] = old
    return omitted

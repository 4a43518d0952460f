"""The rule `duplicate-object`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, evidence_from, rule
from payload_lint.util.grouping import grouped

CODES = {
    "different": Code("The two differ, and undo each other."),
    "same": Code("They differ at most in their metadata.", "warning"),
}


@rule("duplicate-object", "error", codes=CODES)
def duplicate_object(payload: Payload) -> Iterator[Finding]:
    """Two manifests of one object that some cluster both includes.

    Variants for different profiles or feature sets are normal. If one cluster gets two, the CVO applies both on every
    pass and they overwrite each other. It is a warning if they differ in nothing but their metadata.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-settings
       namespace: default
    +  annotations: {release.openshift.io/feature-set: Default}
     data: {colour: amber}
     # manifests/01_settings-preview.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-settings
       namespace: default
       annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
     data: {colour: violet}
    ```
    """
    for variants in grouped(payload.live, payload.kinds.stored_identity).values():
        variants.sort(key=lambda manifest: manifest.file.in_repo)  # point at the file that the user can change
        for position, manifest in enumerate(variants):
            clashes = [(other, w) for other in variants[:position] if (w := payload.find_cluster(manifest, other))]
            if not clashes:
                continue
            other, witness = min(clashes, key=lambda clash: _content(clash[0]) == _content(manifest))
            same = _content(other) == _content(manifest)
            yield Finding(
                manifest.title,
                f"{manifest} is defined twice for one cluster",
                code="same" if same else "different",
                evidence=evidence_from(manifest, other),
                related=[Related(other.title, "the other definition")],
                witness=witness,
                effect="both will be applied on every pass" + ("" if same else ", and each will undo the other"),
                remedy="remove one, or give them disjoint profiles or feature sets",
                cause=f"{manifest.file.name} {other.file.name}",
            )


def _content(manifest: Manifest) -> dict[str, object]:
    return {key: value for key, value in manifest.body.items() if key != "metadata" and value is not None}

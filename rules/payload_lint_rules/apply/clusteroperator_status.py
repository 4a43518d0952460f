"""The rule `clusteroperator-status`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, rule
from payload_lint.model.manifest.images import VERSION_PLACEHOLDER, is_substituted

CODES = {
    "no-versions": Code("`status.versions` is empty.", blocks="both"),
    "fixed-version": Code("A version is not one that oc fills in.", blocks="updates"),
    "no-related-objects": Code(
        "`relatedObjects` is empty.",
        "note",
        default=False,
        in_openshift_ci=True,
        remedy="list the operator's namespace and its configuration in status.relatedObjects",
    ),
    "no-namespace": Code(
        "It names no namespace.",
        "note",
        default=False,
        in_openshift_ci=True,
        remedy="list the operator's namespace in relatedObjects",
    ),
    "bad-related-object": Code(
        "An entry is not a plural resource in a bare group.",
        "note",
        default=False,
        in_openshift_ci=True,
        remedy="write the resource as a lower-case plural, and the group with no version",
    ),
}


@rule("clusteroperator-status", "error", codes=CODES)
def clusteroperator_status(payload: Payload) -> Iterator[Finding]:
    """A ClusterOperator with no versions to wait for, or with one that oc will not fill in.

    The CVO fails on empty `status.versions`. On update it waits until the operator reports each version as written,
    so in a component each must be `0.0.1-snapshot`, `0.0.1-snapshot-<name>` or a listed image. Missing or misnamed
    `relatedObjects` are a note, if the rule is selected by name: must-gather then collects nothing about an operator
    that never starts.

    Operands are not checked, since the CVO waits only for the ClusterOperators that it applies.

    ```diff
     # manifests/09_status.yaml
     apiVersion: config.openshift.io/v1
     kind: ClusterOperator
     metadata: {name: lamp}
     status:
    -  versions: [{name: operator, version: 4.20.0}]
    +  versions: [{name: operator, version: 0.0.1-snapshot}]
       relatedObjects: [{group: "", resource: namespaces, name: openshift-lamp}]
    ```
    """
    images = payload.image_references(in_repo=True)
    for status in payload.of_kind("ClusterOperator"):
        versions = status["status"]["versions"]
        if not versions:
            remedy = f"add {{name: operator, version: {VERSION_PLACEHOLDER}}}"
            yield Finding(
                versions,
                f"{status} has no status.versions",
                code="no-versions",
                effect="the CVO will fail on it for ever",
                remedy=remedy,
            )
        for version in (entry["version"] for entry in versions if status.origin.is_source):
            if not is_substituted(version.text, images):
                yield Finding(
                    version,
                    f'the CVO waits for {status} to report the fixed version "{version.text}"',
                    code="fixed-version",
                    effect="updates will wait for ever, unless the operator reports exactly that",
                    remedy=f"write {VERSION_PLACEHOLDER}",
                )
        yield from _related_objects(status, payload)


def _related_objects(status: Manifest, payload: Payload) -> Iterator[Finding]:
    related = status["status"]["relatedObjects"]
    effect = "must-gather misses it while the operator has not started"
    if not related:
        everything = "must-gather misses everything while the operator has not started"
        yield Finding(related, f"{status} has no relatedObjects", code="no-related-objects", effect=everything)
    elif not any(entry["resource"].text == "namespaces" for entry in related):
        yield Finding(related, f"the relatedObjects of {status} name no namespace", code="no-namespace", effect=effect)
    for entry in related:
        group, resource = entry["group"].text, entry["resource"].text
        singular = payload.kinds.plurals.get((group, resource), resource) != resource
        if "/" in group or group in ("v1", "core") or resource != resource.lower() or singular:
            message = f'{status} lists "{resource}" in "{group}", which is not a plural resource in a bare group'
            yield Finding(entry, message, code="bad-related-object", effect=effect, fingerprint=resource)

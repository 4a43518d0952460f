"""The rule `tombstone-content`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule

CODES = {
    "content": Code("It has a `spec`, `data` or rules.", effect="edits to it will reach no cluster"),
}


@rule("tombstone-content", "note", default=False, codes=CODES)
def tombstone_content(payload: Payload) -> Iterator[Finding]:
    """A tombstone that still has the content of its object.

    The CVO reads only its name and annotations. What is left invites edits that never reach a cluster.

    Operands are not checked, since only the CVO reads these annotations.

    ```diff
     # manifests/09_removed.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-settings
       namespace: default
       annotations: {release.openshift.io/delete: "true"}
    -data: {colour: amber}
    ```
    """
    for tombstone in payload.tombstones:
        for key in [key for key in ("spec", "data", "rules") if tombstone[key]][:1]:
            message = f"{tombstone.in_words} has {key}, which is never applied"
            yield Finding(
                tombstone[key], message, remedy="remove that content, or move it to a live object if it should ship"
            )

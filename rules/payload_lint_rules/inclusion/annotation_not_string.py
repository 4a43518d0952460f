"""The rule `annotation-not-string`."""

from collections.abc import Iterator
from functools import partial

from payload_lint import Code, Field, Finding, Fix, Payload, Quote, Remove, SetValue, keys, rule
from payload_lint.model.manifest.manifest import unreadable_annotations
from payload_lint.model.schema.keywords import describe
from payload_lint_rules.inclusion.effects import excluding

SWITCHES = (keys.INCLUDE, keys.EXCLUDE, keys.DELETE, keys.CREATE_ONLY)
CODES = {
    "value": Code("One value is not a string.", even_if_excluded=True),
    "not-a-mapping": Code("`annotations` is not a mapping.", even_if_excluded=True),
}


@rule("annotation-not-string", "error", codes=CODES)
def annotation_not_string(payload: Payload) -> Iterator[Finding]:
    """An annotation whose value is not a string.

    One unquoted `true`, `yes` or number makes the CVO see no annotations at all, the profiles included, so no cluster
    gets the object. Before 4.20 an empty value does the same.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-settings
       namespace: default
       annotations:
         include.release.openshift.io/self-managed-high-availability: "true"
    -    release.openshift.io/create-only: true
    +    release.openshift.io/create-only: "true"
    ```

    Fix safety: safe. It quotes the value, or removes a `delete` that is false.
    """
    for manifest in payload.checked:
        for at in unreadable_annotations(manifest, payload.release):
            unreadable = partial(Finding, at, label=f"YAML reads this as {describe(at.value)}")
            start = f"the CVO sees no annotations on {manifest}, because"
            if at.path == ("metadata", "annotations"):
                finding = unreadable(
                    f"{start} they are not a mapping", code="not-a-mapping", remedy="write them as key: value"
                )
            else:
                finding = unreadable(
                    f"{start} one is not a string", code="value", remedy="quote the value", fix=_quoting(at)
                )
            yield excluding(manifest, finding, payload)


def _quoting(at: Field) -> Fix | None:
    if isinstance(at.value, dict | list):
        return None
    if at.path[-1] == keys.DELETE and not at.value:  # quoted, any value but "true" would block the CVO
        return Fix([Remove(at)])
    if at.value is None or (isinstance(at.value, bool) and str(at.path[-1]).startswith(SWITCHES)):
        return Fix([SetValue(at, keys.as_written(at.value))])
    return Fix([Quote(at)])

"""The rule `unknown-field`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Move, Payload, Related, rule
from payload_lint_rules.apply.violations import intended_path, short_path

CODES = {
    "dropped": Code("The schema has no such field."),
}


@rule("unknown-field", "warning", codes=CODES)
def unknown_field(payload: Payload) -> Iterator[Finding]:
    """A field that its kind does not have.

    The CVO or the API server drops it without a word, so a misspelt or wrongly indented setting just has no effect.

    ```diff
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: default}
    -automountServiceaccountToken: false
    +automountServiceAccountToken: false
    ```

    Fix safety: unsafe. The field takes effect once it is respelt or moved.
    """
    for violation in payload.violations:
        if violation.kind == "unknown":
            meant = intended_path(violation)
            target = violation.manifest.at(*meant) if meant else None
            yield Finding(
                violation.at,
                f"{violation.manifest} has the unknown field {short_path(violation.at)}",
                related=[Related(violation.crd.title, "the schema")] if violation.crd else [],
                effect="it will be dropped silently",
                remedy="remove it" if target is None else f"write it as {short_path(target)}",
                fix=Fix([Move(violation.at, meant)], "the field will take effect") if meant else None,
                cause=f"{violation.manifest.file.component} {violation.at.path[-1]} {meant and meant[-1]}",
            )

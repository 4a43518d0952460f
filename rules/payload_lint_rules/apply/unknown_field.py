"""The rule `unknown-field`."""

from collections.abc import Iterator

from payload_lint import Finding, Fix, Move, Payload, Related, rule
from payload_lint_rules.apply.violations import intended_path, short_path


@rule("unknown-field", "warning")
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
    """
    for flaw in payload.flaws:
        if flaw.kind == "unknown":
            meant = intended_path(flaw)
            target = flaw.manifest.at(*meant) if meant else None
            yield Finding(
                flaw.at,
                f"{flaw.manifest} has the unknown field {short_path(flaw.at)}",
                related=[Related(flaw.crd.title, "the schema")] if flaw.crd else [],
                effect="it is dropped silently",
                remedy="remove it" if target is None else f"write it as {short_path(target)}",
                fix=Fix([Move(flaw.at, meant)], "the field will take effect") if meant else None,
            )

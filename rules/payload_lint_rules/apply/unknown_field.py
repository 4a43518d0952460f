"""The rule `unknown-field`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Move, Payload, rule
from payload_lint.model.bundles.facts import is_bundles_csv
from payload_lint.model.manifest.field import short_path
from payload_lint.model.schema.violations import SchemaViolation
from payload_lint.model.staleness import may_be_newer
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import is_past_data
from payload_lint_rules.apply.violations import IF_NEW, intended_path, schema_place

CODES = {
    "dropped": Code("The schema has no such field."),
}


@rule("unknown-field", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def unknown_field(payload: Payload) -> Iterator[Finding]:
    """A field that its kind does not have.

    The CVO or the API server drops it without a word, so a misspelt or wrongly indented setting just has no effect.
    On a release that is newer than payload-lint's data, the field may just be new, and is neither moved nor removed.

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
    for violation in (violation for violation in payload.violations if violation.kind == "unknown"):
        finding = Finding(
            violation.at,
            f"{violation.manifest} has the unknown field {short_path(violation.at)}",
            related=schema_place(violation),
            effect=_effect(violation),
            remedy="correct its name or its indentation, or remove it if the setting is not wanted",
            cause=f"{violation.manifest.file.component} {violation.at.path[-1]}",
        )
        meant = intended_path(violation)
        if is_bundles_csv(violation.manifest) and _differs_in_case(violation.at.path, meant):
            continue  # OLM's decoder ignores letter case
        if violation.manifest.origin.is_operand and _differs_in_case(violation.at.path, meant):
            finding = finding._replace(effect="it will be dropped, unless the operator's decoder ignores letter case")
        if meant:
            verb = "write it as" if meant[:-1] == violation.at.path[:-1] else "move it to"
            finding = finding._replace(
                remedy=f"{verb} {short_path(violation.manifest.at(*meant))}",
                fix=Fix([Move(violation.at, meant)], "the field will take effect"),
                cause=f"{finding.cause} {meant[-1]}",
            )
        if not _differs_in_case(violation.at.path, meant):
            finding = _unless_new(finding, violation, payload)
        yield finding


def _unless_new(finding: Finding, violation: SchemaViolation, payload: Payload) -> Finding:
    """Our tables and the index can lag. A field that fits elsewhere may be new too, as a pod's `resources` was."""
    if violation.crd and not violation.crd.origin.is_index:
        return finding
    resembles_no_other = not finding.fix
    if not (is_past_data(payload.release) or (resembles_no_other and may_be_newer(payload, violation.manifest))):
        return finding
    otherwise = finding.remedy if finding.fix else "correct its name or its indentation"
    if violation.crd:
        remedy = f"if it is new in the CRD, give a newer --index; otherwise {otherwise}"
        return finding._replace(evidence="index", remedy=remedy, fix=None)
    return finding._replace(evidence="data", remedy=f"{IF_NEW}; otherwise {otherwise}")


def _effect(violation: SchemaViolation) -> str:
    if violation.manifest.origin.is_operand:
        return "it will be dropped silently, or refused if the operator decodes strictly"
    return "it will be dropped silently"


def _differs_in_case(written: KeyPath, meant: KeyPath | None) -> bool:
    return str(meant).lower() == str(written).lower()

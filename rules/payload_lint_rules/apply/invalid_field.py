"""The rule `invalid-field`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.schema.checks import refusals
from payload_lint.model.update.outcome import outcomes
from payload_lint.model.update.rewrites import rewritten
from payload_lint.model.update.successions import surely_updates
from payload_lint_rules.apply.violations import intended_path, short_path, wrong_value

REFUSED = "the API server will refuse it, and the CVO will retry for ever"
CODES = {
    "type": Code("A value has the wrong type.", blocks="both"),
    "value": Code("A value breaks its schema.", blocks="both"),
    "missing": Code("A required field is absent.", blocks="both"),
    "server-check": Code("It fails a check of the API server that no schema expresses.", blocks="both"),
    "merged": Code("It is valid by itself, but not once the CVO has merged it with what is stored.", blocks="updates"),
}


@rule("invalid-field", "error", codes=CODES)
def invalid_field(payload: Payload) -> Iterator[Finding]:
    """A value, name or RBAC rule that the API server refuses.

    Built-in kinds are checked against the release's Kubernetes version, and custom resources against their CRDs. CEL
    rules and admission webhooks are not run. It is a warning if the schema comes from the release index, which may be
    out of date.

    The server also judges what the CVO makes of a manifest and the stored object: on every later pass, and with
    `--previous`, on update.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-reader}
     rules:
     - resources: [pods]
    +  apiGroups: [""]
       verbs: [get]
    ```

    Fix safety: safe. It only quotes a value.
    """
    undecodable = {violation.manifest for violation in payload.violations if violation.kind == "type"}
    misspelt = {
        (violation.manifest, intended_path(violation))
        for violation in payload.violations
        if violation.kind == "unknown"
    }
    for violation in payload.violations:
        if violation.kind in ("value", "missing") or (
            violation.kind == "type" and not payload.kinds.is_typed(violation.manifest)
        ):
            finding = wrong_value(violation)._replace(code=violation.kind, effect=REFUSED, witness=violation.witness)
            is_misspelt = (violation.manifest, violation.at.path) in misspelt
            yield finding._replace(remedy="correct the misspelt or misplaced key") if is_misspelt else finding
    for manifest in payload.live:
        for at, fault in () if manifest in undecodable else refusals(manifest, payload.kinds):
            yield Finding(at, f"in {manifest}, {short_path(at)} {fault}", code="server-check", effect=REFUSED)
    yield from _merged(payload, undecodable)


def _merged(payload: Payload, undecodable: set[Manifest]) -> Iterator[Finding]:
    reported = set(undecodable)
    for outcome in (*rewritten(payload), *outcomes(payload)):
        new, witness = outcome.new, outcome.witness
        if outcome.plan is None or new in reported or (witness and outcome.frozen):
            continue
        for at, fault in outcome.refused[:1]:
            reported.add(new)
            stored = "the previous release's object" if witness else "its own stored form"
            yield Finding(
                new.at(*at.path),
                f"once {new} is merged with {stored}, {short_path(at)} {fault}",
                code="merged",
                evidence="guess" if witness and not surely_updates(witness, payload) else "files",
                related=[Related(outcome.old.at(*at.path), "in the previous release")] if witness else [],
                witness=witness,
                blocks="updates" if witness else "both",
                effect=REFUSED,
                remedy="give the object a new name, and the old name a tombstone" if witness else "name the ports",
            )

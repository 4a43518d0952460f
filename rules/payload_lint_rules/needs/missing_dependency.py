"""The rule `missing-dependency`."""

from collections.abc import Iterator
from functools import cache

from payload_lint import Code, Finding, Identity, Manifest, Payload, did_you_mean, evidence_from, rule
from payload_lint.model.guesses import unexplained_needs
from payload_lint.model.manifest.evidence import Evidence
from payload_lint_rules.needs.hard_needs import blocked_without, code_of, refusal_effect

CODES = {
    "namespace": Code("Nothing creates its Namespace.", blocks="both"),
    "api": Code("Nothing serves its kind.", blocks="both"),
}


@rule("missing-dependency", "error", codes=CODES)
def missing_dependency(payload: Payload) -> Iterator[Finding]:
    """An object whose Namespace or kind nothing provides.

    No manifest creates it, and it is not among the things that a cluster has anyway. A tombstone needs its kind too.
    In a component it is a warning, since the rest of the release may have changed since the index was made; unless
    the index shows that this very component shipped the Namespace, and has dropped it.

    ```diff
    +# manifests/00_namespace.yaml
    +apiVersion: v1
    +kind: Namespace
    +metadata: {name: openshift-lamp}
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: openshift-lamp}
    ```
    """

    @cache
    def hint_for(target: Identity) -> str:
        if target.name:
            return payload.providers.hint(target)
        return did_you_mean(f"{target.kind}.{target.group}", (f"{api.kind}.{api.group}" for api in payload.kinds.known))

    remedy = "ship it"
    if not payload.is_full_payload:
        remedy += "; if the image gets it from elsewhere, add that to `paths`"
    absent = [unmet for unmet in unexplained_needs(payload) if unmet.need.hard and unmet.cause == "absent"]
    for unmet in sorted(absent, key=lambda unmet: unmet.need.manifest.excluded_by_mistake):
        manifest, target = unmet.need.manifest, unmet.need.target
        yield Finding(
            unmet.need.at,
            f"{manifest} needs {target}, which {_whereabouts(target, hint_for(target), payload)}",
            code=code_of(unmet),
            evidence=_evidence(manifest, target, payload),
            blocks=blocked_without(target, payload),
            group=f"{manifest.file.component} {target.group} {target.address}",
            witness=unmet.witness,
            effect=refusal_effect(unmet),
            remedy=remedy,
        )


def _whereabouts(target: Identity, hint: str, payload: Payload) -> str:
    setting = payload.providers.setting_for(target)
    if setting:
        return f"exists only {setting}"
    if target in payload.dropped:
        return f"this component no longer ships{hint}"
    if payload.is_full_payload:
        return f"nothing provides{hint}"
    return f"nothing known provides{hint}"


def _evidence(manifest: Manifest, target: Identity, payload: Payload) -> Evidence:
    if payload.providers.setting_for(target):
        return "guess"
    if (payload.is_full_payload or target in payload.dropped) and not payload.release.outdated:
        return evidence_from(manifest)
    return "guess" if payload.is_full_payload else "index"

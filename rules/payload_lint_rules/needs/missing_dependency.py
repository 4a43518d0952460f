"""The rule `missing-dependency`."""

from collections.abc import Iterator
from functools import cache

from payload_lint import Code, Finding, Identity, Payload, evidence_from, rule
from payload_lint.model.guesses import unexplained_needs
from payload_lint.util.wording import did_you_mean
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
    def kind_hint(api: Identity) -> str:
        return did_you_mean(f"{api.kind}.{api.group}", (f"{known.kind}.{known.group}" for known in payload.kinds.known))

    absent = [unmet for unmet in unexplained_needs(payload) if unmet.need.hard and unmet.cause == "absent"]
    for unmet in sorted(absent, key=lambda unmet: unmet.need.manifest.excluded_by_mistake):
        manifest, target = unmet.need.manifest, unmet.need.target
        dropped = target in payload.dropped
        hint = payload.providers.hint(target) if target.name else kind_hint(target)
        provider = (
            "this component no longer ships" if dropped else f"nothing {'' if payload.complete else 'known '}provides"
        )
        if setting := payload.providers.setting_for(target):
            provider, hint = f"exists only {setting}", ""
        sure = (payload.complete or dropped) and not setting and not payload.release.outdated
        yield Finding(
            unmet.need.at,
            f"{manifest} needs {target}, which {provider}{hint}",
            code=code_of(unmet),
            evidence=evidence_from(manifest) if sure else "guess" if payload.complete or setting else "index",
            blocks=blocked_without(target, payload),
            group=f"{manifest.file.component} {target.qualified}",
            witness=unmet.witness,
            effect=refusal_effect(unmet),
            remedy="ship it"
            + ("" if payload.complete else "; if the image gets it from elsewhere, add that to `paths`"),
        )

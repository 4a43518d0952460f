"""The rule `missing-dependency`."""

from collections.abc import Iterator

from payload_lint import Finding, Payload, Related, did_you_mean, grouped, rule
from payload_lint_rules.needs.hard_needs import refusal_effect


@rule("missing-dependency", "error")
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
    absent = [gap for gap in payload.gaps if gap.need.hard and gap.cause == "absent"]
    for (_, target), gaps in grouped(absent, lambda gap: (gap.need.manifest.file.component, gap.need.target)).items():
        first, *others = sorted(gaps, key=lambda gap: gap.need.manifest.dormant)
        manifest, dropped = first.need.manifest, target in payload.dropped
        if target.name:
            hint = payload.supply.hint(target)
        else:
            hint = did_you_mean(f"{target.kind}.{target.group}", (f"{k.kind}.{k.group}" for k in payload.kinds.known))
        provider = (
            "this component no longer ships" if dropped else f"nothing {'' if payload.complete else 'known '}provides"
        )
        yield Finding(
            first.need.at,
            f"{manifest} needs {target}, which {provider}{hint}",
            severity=None if (payload.complete or dropped) and not manifest.dormant else "warning",
            related=[Related(gap.need.at, f"{gap.need.manifest} needs it too") for gap in others],
            witness=first.witness,
            effect=refusal_effect(first),
            remedy="ship it"
            + ("" if payload.complete else "; if the image gets it from elsewhere, add that to `paths`"),
        )

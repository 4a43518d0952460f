"""Objects that the API server refuses, on some cluster, for want of their namespace or their kind."""

from collections.abc import Iterator

from payload_lint import (
    Finding,
    Fix,
    Gap,
    Manifest,
    Payload,
    Related,
    SetValue,
    did_you_mean,
    grouped,
    keys,
    listed,
    quoted,
    rule,
)


@rule("missing-capability", "error")
def missing_capability(payload: Payload) -> Iterator[Finding]:
    """An object whose Namespace, CRD or API needs a capability that the object does not.

    With the capability off, the CVO still applies the object, the API server refuses it, and the install never
    finishes (Bugzilla 2070792). It is a warning if it would hit only hosted clusters, and they cannot yet turn the
    capability off.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       annotations: {capability.openshift.io/name: Console}
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata:
       name: lamp-operator
       namespace: openshift-lamp
    +  annotations: {capability.openshift.io/name: Console}
    ```
    """
    for manifest, gaps in _by_manifest(payload, "capability"):
        missing = {
            c for gap in gaps if gap.nearest for c in gap.nearest.condition.capabilities - gap.witness.capabilities
        }
        at = manifest.annotation(keys.CAPABILITY)
        value = "+".join([*filter(None, at.text.split("+")), *sorted(missing)])
        risk = "if the object has shipped without it, updating turns the capability on for clusters that opted out"
        finding = _finding(manifest, gaps, keys.CAPABILITY, "exists only with it")
        yield finding._replace(
            label=f"does not require the capability {quoted(missing)}",
            severity="warning" if all(gap.someday for gap in gaps) else finding.severity,
            remedy=f"{'write' if at.text else 'add'} {keys.CAPABILITY}: {value}",
            fix=Fix([SetValue(at, value)], risk),
        )


@rule("profile-mismatch", "error")
def profile_mismatch(payload: Payload) -> Iterator[Finding]:
    """An object in a profile that its Namespace or CRD is not in.

    Clusters of that profile get the object and not what it needs, so their installs never finish. It is a warning if
    the only evidence is the release index's copy of the component's own CRD, since the vendored one may be newer.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       annotations:
         include.release.openshift.io/self-managed-high-availability: "true"
    +    include.release.openshift.io/ibm-cloud-managed: "true"
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata:
       name: lamp-operator
       namespace: openshift-lamp
       annotations:
         include.release.openshift.io/self-managed-high-availability: "true"
         include.release.openshift.io/ibm-cloud-managed: "true"
    ```
    """
    for manifest, gaps in _by_manifest(payload, "profile"):
        finding = _finding(manifest, gaps, keys.INCLUDE + gaps[0].witness.profile, "is not in that profile")
        yield finding._replace(
            severity="warning" if _only_indexed(gaps, manifest.file.component) else finding.severity,
            remedy=f"put both in the profile {gaps[0].witness.profile}, or neither",
        )


@rule("feature-set-mismatch", "error")
def feature_set_mismatch(payload: Payload) -> Iterator[Finding]:
    """An object that is applied under a feature set or gates that its Namespace or CRD is not.

    A CRD often ships in one variant for each feature set, and no set implies another. If the variants leave one out,
    an install with that set never finishes. It is a warning if the only evidence is the index of the newest release,
    in which features are still being promoted, or any index's copy of the component's own CRD.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata:
       name: lamp-operator
       namespace: openshift-lamp
    -  annotations: {release.openshift.io/feature-set: "TechPreviewNoUpgrade,CustomNoUpgrade"}
    +  annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
    ```
    """
    for manifest, gaps in _by_manifest(payload, "feature-set"):
        key = keys.FEATURE_GATE if manifest.condition.gates_on | manifest.condition.gates_off else keys.FEATURE_SET
        finding = _finding(manifest, gaps, key, "ships in no variant for that cluster")
        stale = _only_indexed(gaps, manifest.file.component if payload.release.next else None)
        yield finding._replace(
            severity="warning" if stale else finding.severity,
            remedy="ship what it needs for that feature set too, or gate the object in the same way",
        )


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
            effect=_effect(first),
            remedy="ship it"
            + ("" if payload.complete else "; if the image gets it from elsewhere, add that to `paths`"),
        )


def _by_manifest(payload: Payload, cause: str) -> list[tuple[Manifest, list[Gap]]]:
    gaps = sorted((gap for gap in payload.gaps if gap.need.hard and gap.cause == cause), key=lambda gap: gap.someday)
    return list(grouped(gaps, lambda gap: gap.need.manifest).items())


def _only_indexed(gaps: list[Gap], component: str | None) -> bool:
    """Whether all evidence is from the release index: from its entries for one component, or with None, for any."""
    providers = [gap.nearest.manifest if gap.nearest else None for gap in gaps]
    return all(m and m.indexed and component in (None, m.file.component) for m in providers)


def _finding(manifest: Manifest, gaps: list[Gap], key: str, fault: str) -> Finding:
    lacking = listed("its namespace" if gap.need.target.name else "its API" for gap in gaps)
    verb = "would be" if manifest.dormant else "is"
    providers = [gap.nearest.manifest for gap in gaps if gap.nearest and gap.nearest.manifest]
    return Finding(
        manifest.annotation(key),
        f"{manifest.in_words} {verb} applied on clusters that lack {lacking}",
        severity="warning" if manifest.dormant else None,
        related=[Related(provider.annotation(key), f"{provider} {fault}") for provider in providers],
        witness=gaps[0].witness,
        effect=_effect(gaps[0]),
    )


def _effect(gap: Gap) -> str:
    target = gap.need.target
    error = f'namespaces "{target.name}" not found' if target.name else f'no matches for kind "{target.kind}"'
    if gap.need.manifest.dormant:
        return f"once its annotations are mended, the install never finishes: {error}"
    return f"{'once hosted clusters can turn it off, ' if gap.someday else ''}the install never finishes: {error}"

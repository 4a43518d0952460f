"""Manifests that no cluster profile includes."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from payload_lint import (
    Field,
    Finding,
    Fix,
    Manifest,
    Payload,
    Quote,
    Remove,
    SetValue,
    describe,
    keys,
    listed,
    near_miss,
    rule,
    unreadable_annotations,
)

NOWHERE = "the CVO applies it on no cluster"
SWITCHES = (keys.INCLUDE, keys.EXCLUDE, keys.DELETE, keys.CREATE_ONLY)


@rule("annotation-not-string", "error")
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
    """
    for manifest in payload.checked:
        for at in unreadable_annotations(manifest, payload.release):
            whole = len(at.path) == 2
            cause = "they are not a mapping" if whole else "one is not a string"
            yield Finding(
                at,
                f"the CVO sees no annotations on {manifest}, because {cause}",
                label=f"reads as {describe(at.value)}",
                effect=NOWHERE,
                remedy="write them as key: value" if whole else "quote the value",
                fix=None if whole else _quoting(at),
            )


def _quoting(at: Field) -> Fix | None:
    if isinstance(at.value, dict | list):
        return None
    if at.path[-1] == keys.DELETE and not at.value:  # quoted, any value but "true" would block the CVO
        return Fix([Remove(at)])
    if at.value is None or (isinstance(at.value, bool) and str(at.path[-1]).startswith(SWITCHES)):
        return Fix([SetValue(at, keys.as_written(at.value))])
    return Fix([Quote(at)])


@rule("missing-profile", "error")
def missing_profile(payload: Payload) -> Iterator[Finding]:
    """A manifest that no real cluster profile includes.

    There is no default profile: a manifest needs `include.release.openshift.io/<profile>: "true"` for
    `self-managed-high-availability` or `ibm-cloud-managed`. Clusters select no other. A tombstone without one deletes
    nothing. It is a warning for a CredentialsRequest with no annotations at all, which oc still extracts.

    To keep a manifest out on purpose, set the profile to `"false"`.

    ```diff
     # manifests/01_policy.yaml
     apiVersion: networking.k8s.io/v1
     kind: NetworkPolicy
     metadata:
       name: lamp-metrics
       namespace: default
       annotations:
         include.release.openshift.io/single-node-developer: "true"
    +    include.release.openshift.io/self-managed-high-availability: "true"
     spec:
       podSelector: {}
    ```
    """
    wanted = [keys.INCLUDE + profile for profile in payload.release.profiles]
    usual = cache(lambda: _usual_profiles(payload))
    for manifest in payload.checked:
        block = manifest.metadata["annotations"]
        if any(manifest.annotations.get(key) == "true" for key in wanted) or not isinstance(block.value, dict | None):
            continue
        misset = [block[key] for key in wanted if key in block]
        additions = misset or [
            block[keys.INCLUDE + profile] for profile in _likely_profiles(manifest, usual(), payload)
        ]
        risk = "clusters that never had the object will get it, and a NetworkPolicy or a tombstone can do harm"
        yield Finding(
            misset[0] if misset else block,
            f"{manifest.in_words} is in no cluster profile",
            label='must be exactly "true"' if misset else "",
            severity="warning" if manifest.is_a("CredentialsRequest") and not manifest.annotations else None,
            effect="the CVO deletes it on no cluster" if manifest.tombstone else NOWHERE,
            remedy="add " + listed(f'{at.path[-1]}: "true"' for at in additions),
            fix=None if _misplaced(manifest, wanted) else Fix([SetValue(at, "true") for at in additions], risk),
            subject="profile",
        )


def _usual_profiles(payload: Payload) -> dict[object, tuple[str, ...]]:
    """The commonest set of real profiles in each file and each component."""
    tallies: dict[object, Counter[tuple[str, ...]]] = {}
    for manifest in (manifest for manifest in payload.live if not manifest.dormant):
        profiles = tuple(p for p in payload.release.profiles if p in (manifest.condition.profiles or ()))
        for scope in (manifest.file, manifest.file.component):
            tallies.setdefault(scope, Counter())[profiles] += 1
    return {scope: tally.most_common(1)[0][0] for scope, tally in tallies.items()}


def _likely_profiles(manifest: Manifest, usual: dict[object, tuple[str, ...]], payload: Payload) -> list[str]:
    """The real profiles that its neighbours have, less any in which something that it needs is missing."""
    real = payload.release.profiles
    profiles = list(usual.get(manifest.file) or usual.get(manifest.file.component, ()))
    for need in payload.needs(manifest):
        if need.hard and (providers := payload.supply.providers(need.target)):
            profiles = [p for p in profiles if any(c.profiles is None or p in c.profiles for c, _ in providers)]
    twins = [other for other in payload.variants[manifest.identity] if not other.dormant]
    free = [p for p in real if not any(p in (twin.condition.profiles or ()) for twin in twins)]
    return [p for p in profiles if p in free] or free[:1] or [real[0]]


def _misplaced(manifest: Manifest, wanted: list[str]) -> bool:
    """Whether a profile is there, misspelt or in the wrong place. Another rule's fix then mends it."""
    blocks = [manifest.metadata, *(field for _, field in manifest.metadata.items())]
    return any(
        key in wanted or near_miss(key, wanted)
        for block in blocks
        for key in block.mapping
        if key not in wanted or key not in manifest.annotations
    )

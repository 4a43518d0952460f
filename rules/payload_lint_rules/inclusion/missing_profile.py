"""The rule `missing-profile`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from payload_lint import Code, Finding, Fix, Manifest, Payload, SetValue, keys, listed, near_miss, rule
from payload_lint.release.facts import is_past_data
from payload_lint_rules.inclusion.effects import excluding

CODES = {
    "absent": Code("No real profile is named.", even_if_excluded=True),
    "not-true": Code('A real profile has a value other than `"true"`.', even_if_excluded=True),
    "credentials-request": Code("A CredentialsRequest has no annotations at all.", "warning", even_if_excluded=True),
}


@rule("missing-profile", "error", codes=CODES)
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

    Fix safety: unsafe. Clusters that never had the object get it.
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
        finding = Finding(
            block,
            f"{manifest.in_words} is in no cluster profile",
            code="absent",
            remedy="add " + listed(f'{at.path[-1]}: "true"' for at in additions),
            fingerprint="profile",
            cause=manifest.file.component,
        )
        if misset:
            finding = finding._replace(at=misset[0], code="not-true", label='must be exactly "true"')
        elif manifest.is_a("CredentialsRequest") and not manifest.annotations:
            finding = finding._replace(code="credentials-request")
        if not _misplaced(manifest, wanted):
            finding = finding._replace(fix=Fix([SetValue(at, "true") for at in additions], risk))
            if is_past_data(payload.release) and _names_unknown_profile(manifest, payload):
                finding = finding._replace(evidence="data")
        yield excluding(manifest, finding, payload)


def _names_unknown_profile(manifest: Manifest, payload: Payload) -> bool:
    known = payload.release.profiles + payload.release.names("unused_profiles")
    included = (key for key, value in manifest.annotations.items() if key.startswith(keys.INCLUDE) and value == "true")
    return any(key.removeprefix(keys.INCLUDE) not in known for key in included)


def _usual_profiles(payload: Payload) -> dict[object, tuple[str, ...]]:
    """The commonest set of real profiles in each file and each component."""
    tallies: defaultdict[object, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for manifest in (manifest for manifest in payload.live if not manifest.excluded_by_mistake):
        profiles = tuple(p for p in payload.release.profiles if p in (manifest.condition.profiles or ()))
        for scope in (manifest.file, manifest.file.component):
            tallies[scope][profiles] += 1
    return {scope: tally.most_common(1)[0][0] for scope, tally in tallies.items()}


def _likely_profiles(manifest: Manifest, usual: dict[object, tuple[str, ...]], payload: Payload) -> list[str]:
    """The real profiles that its neighbours have, less any in which something that it needs is missing."""
    real = payload.release.profiles
    profiles = list(usual.get(manifest.file) or usual.get(manifest.file.component, ()))
    for need in payload.needs(manifest):
        if need.hard and (providers := payload.providers.of(need.target)):
            profiles = [p for p in profiles if any(c.profiles is None or p in c.profiles for c, _ in providers)]
    twins = [other for other in payload.variants[manifest.identity] if not other.excluded_by_mistake]
    free = [p for p in real if not any(p in (twin.condition.profiles or ()) for twin in twins)]
    return [p for p in profiles if p in free] or free[:1] or [real[0]]


def _misplaced(manifest: Manifest, wanted: list[str]) -> bool:
    """Whether a profile is there, misspelt or in the wrong place. Another rule's fix then corrects it."""
    blocks = [manifest.metadata, *(field for _, field in manifest.metadata.items())]
    return any(
        key in wanted or near_miss(key, wanted)
        for block in blocks
        for key in block.mapping
        if key not in wanted or key not in manifest.annotations
    )

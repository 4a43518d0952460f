"""The rule `invalid-annotation`."""

from collections.abc import Iterator, Sequence

from payload_lint import Field, Finding, Fix, Manifest, Payload, Remove, SetValue, keys, rule
from payload_lint.model.manifest.manifest import CRD
from payload_lint.util.wording import near_miss, quoted
from payload_lint_rules.inclusion.effects import NOWHERE

GUESS = "the name is a guess, and clusters that never had the object will get it"


@rule("invalid-annotation", "error")
def invalid_annotation(payload: Payload) -> Iterator[Finding]:
    """A well-known annotation with a value that the CVO does not accept.

    Capabilities are joined by `+` and feature sets by `,`, with no blanks. One unknown name, a gate that must be both
    on and off, or a gate beside a feature set keeps the manifest off every cluster. `delete` takes only `"true"`; any
    other value blocks the CVO.

    It is a warning if the release ignores the annotation; and in a component on the newest release, if a name is
    unknown but no near miss, since it may be newer than payload-lint. The config's `declare` makes such names known.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-settings
       namespace: default
       annotations:
         include.release.openshift.io/self-managed-high-availability: "true"
    -    capability.openshift.io/name: Console,Insights
    +    capability.openshift.io/name: Console+Insights
    ```
    """
    release = payload.release
    for manifest in payload.checked:
        for key, value in manifest.annotations.items():
            if key.startswith(keys.INCLUDE) and value == "true":
                continue
            at = manifest.annotation(key)
            if not isinstance(at.value, str | None):
                continue  # annotation-not-string
            if _is_ignored(key, manifest, payload):
                message = f"release {release} ignores {key} on {manifest}"
                yield Finding(
                    at, message, severity="warning", effect="the CVO acts as if the annotation were not there"
                )
            elif key == keys.CAPABILITY and value:
                yield from _names(at, "capability", "+", release.capabilities, payload)
            elif key == keys.FEATURE_SET and release.has("feature-set-annotation"):
                yield from _names(at, "feature set", ",", release.known_feature_sets, payload)
            elif key == keys.FEATURE_GATE:
                yield from _gates(at, manifest, payload)
            else:
                yield from _switch(key, at, manifest, payload)


def _is_ignored(key: str, manifest: Manifest, payload: Payload) -> bool:
    """A feature set and a gate side by side serve releases that read one or the other."""
    release, both = payload.release, {keys.FEATURE_SET, keys.FEATURE_GATE} <= manifest.annotations.keys()
    reads_set = release.has("feature-set-annotation")
    reads_gate = release.has("gate-expressions") or release.has("gate-means-tech-preview")
    return (
        (key == keys.CAPABILITY and not release.has("capability-annotation"))
        or (key == keys.FEATURE_SET and not reads_set and not (both and reads_gate))
        or (key == keys.FEATURE_GATE and not reads_gate and not (both and reads_set))
        or (key == keys.MAJOR_VERSION and not release.has("major-version-annotation"))
        or (key == keys.INJECT_TLS and not (release.has("inject-tls-annotation") and manifest.is_a("ConfigMap")))
    )


def _names(at: Field, noun: str, separator: str, known: Sequence[str], payload: Payload) -> Iterator[Finding]:
    written, meant, unknown = keys.read_names(at.text, separator, known)
    if set(written) <= set(known):
        return
    repaired = separator.join(meant)
    if unknown and meant == written and _may_be_new(at, payload):
        remedy = "if it is new, list it under `declare` in .payload-lint.yaml"
        yield Finding(at, f"{at.source} names the unknown {noun} {quoted(unknown)}", severity="warning", remedy=remedy)
    elif (unknown and meant == written) or not meant:
        message = (
            f"{at.source} names the {noun} {quoted(unknown or [''])}, which release {payload.release} does not have"
        )
        yield Finding(at, message, effect=NOWHERE)
    else:
        certain = _letters(repaired) == _letters(at.text)
        yield Finding(
            at,
            f"{at.source} names the {noun} {quoted(set(written) - set(known))}, which does not exist",
            label=f'names are case-sensitive, and joined by "{separator}" with no blanks',
            effect=NOWHERE,
            remedy=f'write "{repaired}"',
            fix=Fix([SetValue(at, repaired)], "" if certain else GUESS),
        )


def _gates(at: Field, manifest: Manifest, payload: Payload) -> Iterator[Finding]:
    release, gates = payload.release, payload.solver.gates
    if release.has("gate-means-tech-preview") and at.text != "TechPreviewNoUpgrade":
        yield Finding(
            at, f'in release {release}, the feature gate of {manifest} must be "TechPreviewNoUpgrade"', effect=NOWHERE
        )
    if not release.has("gate-expressions"):
        return
    on, off = keys.read_gates(at.text)
    if keys.FEATURE_SET in manifest.annotations:
        yield Finding(at, f"{manifest} has both a feature set and a feature gate", effect=NOWHERE, remedy="keep one")
    elif on & off:
        yield Finding(at, f"{manifest} wants the gate {quoted(on & off)} both on and off", effect=NOWHERE)
    for gate in sorted((on | off) - gates.known - gates.declared):
        malformed = not gate.isalnum() or gate in release.known_feature_sets
        if gates.known or malformed:  # with no gate table, no gate is unknown
            yield _unknown_gate(at, gate, gate in on, malformed, payload)


def _unknown_gate(at: Field, gate: str, wanted_on: bool, malformed: bool, payload: Payload) -> Finding:
    _, meant, unknown = keys.read_names(gate, ",", sorted(payload.solver.gates.known))
    guessed = bool(meant) and not unknown
    finding = Finding(
        at,
        f'{at.source} names the feature gate "{gate}", which release {payload.release} does not have',
        severity=None if wanted_on and (guessed or malformed or not _may_be_new(at, payload)) else "warning",
        effect=NOWHERE if wanted_on else "an unknown gate counts as off, so this part always holds",
        fingerprint=gate,
    )
    if guessed:
        repaired = at.text.replace(gate, ",".join(meant))
        return finding._replace(remedy=f'write "{repaired}"', fix=Fix([SetValue(at, repaired)], GUESS))
    if gate in payload.release.known_feature_sets:
        return finding._replace(remedy=f"for a feature set, use {keys.FEATURE_SET}")
    return finding


def _switch(key: str, at: Field, manifest: Manifest, payload: Payload) -> Iterator[Finding]:
    release, value = payload.release, at.text
    if key == keys.DELETE and value != "true" and not manifest.is_a("ClusterOperator"):
        meant = value.strip().lower()
        fix = Fix([Remove(at)]) if meant == "false" else Fix([SetValue(at, "true")], "updates will delete the object")
        effect = "the CVO fails on it for ever: Invalid delete annotation"
        remedy = 'write "true", or remove the annotation'
        yield Finding(
            at,
            f'{manifest} has the delete value "{value}"',
            effect=effect,
            remedy=remedy,
            fix=fix if meant in ("true", "false") else None,
        )
    elif key == keys.CREATE_ONLY and value.lower() not in ("true", "false"):
        yield Finding(at, f'{manifest} is not create-only, as "{value}" is not "true"', severity="warning")
    elif key == keys.MAJOR_VERSION and not manifest.may_name_major_version:
        yield Finding(at, f"{manifest} names a major version, which only CRDs and FeatureGates may", effect=NOWHERE)
    elif key == keys.MAJOR_VERSION and keys.allows_major(value, release.major) is None:
        yield Finding(at, f'"{value}" is not a consistent list of major versions', effect=NOWHERE)
    elif key == keys.BOOTSTRAP_REQUIRED and value == "true" and manifest.annotations.get(keys.CAPABILITY):
        if release.has("bootstrap-required-annotation") and manifest.is_a(CRD):
            message = f"{manifest} is required at bootstrap, yet depends on a capability"
            yield Finding(at, message, effect="the bootstrap renderer of openshift/api panics on it")
    elif key.startswith(keys.INCLUDE) and value not in ("true", *release.names("exclusion_values")):
        profiles = [keys.INCLUDE + profile for profile in release.profiles]
        if key in profiles and "true" in map(manifest.annotations.get, profiles):  # else it is missing-profile
            fix = Fix([SetValue(at, "true")], "clusters of that profile will get the object")
            message = f'{manifest} is left out of a profile, as "{value}" is not exactly "true"'
            yield Finding(at, message, severity="warning", fix=fix if near_miss(value, ["true"]) else None)


def _may_be_new(at: Field, payload: Payload) -> bool:
    return at.source.file.in_repo and payload.release.next is None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))

"""The rule `invalid-annotation`."""

from collections.abc import Iterator

from payload_lint import (
    CRD,
    Code,
    Field,
    Finding,
    Fix,
    Manifest,
    Payload,
    Remove,
    SetValue,
    keys,
    near_miss,
    quoted,
    rule,
)
from payload_lint.model.conditions.condition import TECH_PREVIEW
from payload_lint.model.manifest.inclusion import Fault, ignored_selectors
from payload_lint.model.staleness import KEEP_IF_NEW, may_be_newer
from payload_lint_rules.inclusion.effects import excluding

GUESS = "the name is a guess, and clusters that never had the object will get it"
IF_NOT_NEW = "the CVO will apply it on no cluster"
DECLARE = "if it is new, list it under `declare` in .payload-lint.yaml"
LEARN = "if it is new, vendor an openshift/api or give an --index that has it, or list it under `declare` in the config"
CODES = {
    "unknown-name": Code(
        "A capability or feature set does not exist.",
        even_if_excluded=True,
        remedy="use a name that the release has, or wait until it has this one",
    ),
    "misspelt-name": Code("It is misspelt, or the names are wrongly separated.", even_if_excluded=True),
    "unknown-gate": Code(
        "A gate that must be on does not exist.",
        even_if_excluded=True,
        remedy="correct the name; if the gate is gone, remove the name if its feature stayed, or the manifest if not",
    ),
    "unknown-gate-off": Code(
        "A gate that must be off does not exist.",
        "warning",
        remedy="correct the name; if the gate is gone, remove the manifest if its feature stayed, or the name if not",
    ),
    "not-tech-preview": Code(
        "In 4.10 and 4.11, the gate is not `TechPreviewNoUpgrade`.",
        even_if_excluded=True,
        remedy="write TechPreviewNoUpgrade, or remove the annotation",
    ),
    "beside-feature-set": Code("A gate stands beside a feature set.", even_if_excluded=True),
    "on-and-off": Code("A gate must be both on and off.", even_if_excluded=True, remedy="remove one of the two"),
    "wrong-kind": Code(
        "The kind may not name a major version.",
        even_if_excluded=True,
        remedy="remove the annotation if this release should get the object, and otherwise the manifest",
        rests_on_data=True,
        remedy_if_new=KEEP_IF_NEW,
    ),
    "bad-list": Code(
        "The list of major versions cannot be read.",
        even_if_excluded=True,
        remedy="list major versions between commas, none both with and without a minus",
    ),
    "delete-value": Code('`delete` is not `"true"`.', blocks="both"),
    "bootstrap-capability": Code(
        "A CRD that is required at bootstrap has a capability.", blocks="installs", remedy="remove the capability"
    ),
    "ignored": Code(
        "The release does not read the annotation.",
        "warning",
        rests_on_data=True,
        remedy_if_new=KEEP_IF_NEW,
    ),
    "create-only-value": Code(
        "`create-only` is neither true nor false.",
        "warning",
        effect="the CVO will overwrite changes to it",
        remedy='write "true", or remove the annotation',
    ),
    "profile-value": Code(
        'One of its profiles has a value other than `"true"`.',
        "warning",
        effect="the clusters of that profile will not get it",
        remedy='write "true", or remove the annotation',
    ),
}


@rule("invalid-annotation", "error", codes=CODES)
def invalid_annotation(payload: Payload) -> Iterator[Finding]:
    """A well-known annotation with a value that the CVO does not accept.

    Capabilities are joined by `+` and feature sets by `,`, with no blanks. One unknown name, a gate that must be both
    on and off, or a gate beside a feature set keeps the manifest off every cluster. `delete` takes only `"true"`; any
    other value blocks the CVO.

    It is a warning if the release ignores the annotation. An unknown name that does not look like a typo is also a
    warning, if it may be newer than payload-lint. New capabilities and gates are learnt from the payload, the index and
    the vendored openshift/api. The config's `declare` makes any other name known.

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

    Fix safety: correcting letter case or a separator, and removing `delete: "false"`, are safe. A guessed name or value
    is unsafe.
    """
    for manifest in payload.checked:
        ignored = set(_ignored(manifest, payload))
        for key, value in manifest.annotations.items():
            if key.startswith(keys.INCLUDE) and value == "true":
                continue
            at = manifest.annotation(key)
            if not isinstance(at.value, str | None):
                continue  # annotation-not-string reports it
            if key in ignored:
                yield _has_no_effect(key, manifest, payload)
            elif key in manifest.inclusion.faults:
                yield _excluding_value(at, manifest.inclusion.faults[key], manifest, payload)
            else:
                yield from _switch(key, at, manifest, payload)
            if key == keys.FEATURE_GATE and payload.release.has("gate-expressions"):
                yield from _unknown_gates(at, manifest, payload)


def _ignored(manifest: Manifest, payload: Payload) -> Iterator[str]:
    yield from ignored_selectors(manifest.annotations, payload.release)
    if not (payload.release.has("inject-tls-annotation") and manifest.is_a("ConfigMap")):
        yield keys.INJECT_TLS


def _has_no_effect(key: str, manifest: Manifest, payload: Payload) -> Finding:
    """Removing an annotation that was to keep the object off some clusters would only hide that they all get it."""
    effect = "the annotation keeps the object off no cluster"
    if key == keys.INJECT_TLS:
        effect, remedy = "no TLS settings are injected", "give the program its TLS settings in another way"
    elif key == keys.CAPABILITY:
        remedy = "remove the annotation on this branch, where no capability can be turned off"
    elif key == keys.FEATURE_GATE and payload.release.has("feature-set-annotation"):
        remedy = f"to keep the object gated, use {keys.FEATURE_SET} instead, such as {TECH_PREVIEW} for a preview"
    elif key == keys.FEATURE_SET and payload.release.has("gate-means-tech-preview"):
        remedy = f"to keep a preview gated, write {keys.FEATURE_GATE}: {TECH_PREVIEW} instead"
    else:
        remedy = "remove the manifest from this branch, unless every cluster should get the object"
    message = f"release {payload.release} ignores {key} on {manifest}"
    return Finding(manifest.annotation(key), message, code="ignored", effect=effect, remedy=remedy, cause=key)


def _excluding_value(at: Field, fault: Fault, manifest: Manifest, payload: Payload) -> Finding:
    if fault != "unknown-name":
        return excluding(manifest, _fault(at, fault, payload), payload)
    finding = _wrong_names(at, manifest, payload)
    if finding.evidence == "files":
        return excluding(manifest, finding, payload)
    return finding


def _wrong_names(at: Field, manifest: Manifest, payload: Payload) -> Finding:
    release = payload.release
    if at.path[-1] == keys.CAPABILITY:
        noun, separator, known = "capability", "+", release.capabilities
        may_be_new, remedy = not release.learnt.has_all_capabilities and may_be_newer(payload, manifest), LEARN
    else:
        noun, separator, known = "feature set", ",", release.known_feature_sets
        may_be_new, remedy = may_be_newer(payload, manifest), DECLARE
    written, meant, unknown = keys.read_names(at.text, separator, known)
    if unknown and meant == written and may_be_new:
        message = f"{at.source} names the unknown {noun} {quoted(unknown)}"
        return Finding(
            at,
            message,
            code="unknown-name",
            evidence="data",
            effect=IF_NOT_NEW,
            remedy=remedy,
            cause=" ".join(sorted(unknown)),
        )
    if (unknown and meant == written) or not meant:
        names = quoted(unknown or [""])
        message = f"{at.source} names the {noun} {names}, which release {release.version} does not have"
        return Finding(at, message, code="unknown-name")
    repaired = separator.join(meant)
    return Finding(
        at,
        f"{at.source} names the {noun} {quoted(set(written) - set(known))}, which does not exist",
        code="misspelt-name",
        label=f'names are case-sensitive, and joined by "{separator}" with no blanks',
        remedy=f'write "{repaired}"',
        fix=Fix([SetValue(at, repaired)], "" if _letters(repaired) == _letters(at.text) else GUESS),
    )


def _fault(at: Field, fault: Fault, payload: Payload) -> Finding:
    on, off = keys.read_gates(at.text)
    messages: dict[Fault, str] = {
        "not-tech-preview": f'in release {payload.release}, the feature gate of {at.source} must be "{TECH_PREVIEW}"',
        "beside-feature-set": f"{at.source} has both a feature set and a feature gate",
        "on-and-off": f"{at.source} wants the gate {quoted(on & off)} both on and off",
        "wrong-kind": f"{at.source} names a major version, which only CRDs and FeatureGates may",
        "bad-list": f'"{at.text}" is not a consistent list of major versions',
    }
    remedy = "keep either the feature set or the feature gate" if fault == "beside-feature-set" else ""
    return Finding(at, messages[fault], code=fault, remedy=remedy)


def _unknown_gates(at: Field, manifest: Manifest, payload: Payload) -> Iterator[Finding]:
    release, gates = payload.release, payload.solver.gates
    on, off = keys.read_gates(at.text)
    may_lag = may_be_newer(payload, manifest) and (manifest.origin.is_source or not gates.complete)
    for gate in sorted((on | off) - gates.known - gates.declared):
        malformed = not gate.isalnum() or gate in release.known_feature_sets
        if not (gates.known or malformed):
            continue  # with no gate table, no gate is unknown
        _, meant, unknown = keys.read_names(gate, ",", sorted(gates.known))
        guessed = bool(meant) and not unknown
        message = f'{manifest} names the feature gate "{gate}", which release {release.version} does not have'
        finding = Finding(at, message, code="unknown-gate", fingerprint=gate, cause=gate)
        if guessed:
            repaired = at.text.replace(gate, ",".join(meant))
            finding = finding._replace(remedy=f'write "{repaired}"', fix=Fix([SetValue(at, repaired)], GUESS))
        elif gate in release.known_feature_sets:
            finding = finding._replace(remedy=f"for a feature set, use {keys.FEATURE_SET}")
        if may_lag and not guessed and not malformed:
            finding = finding._replace(evidence="data", remedy=LEARN)
        if gate not in on:
            yield finding._replace(
                code="unknown-gate-off", effect="an unknown gate counts as off, so this always holds"
            )
        elif finding.evidence == "data":
            yield finding._replace(effect=IF_NOT_NEW)
        else:
            yield excluding(manifest, finding, payload)


def _switch(key: str, at: Field, manifest: Manifest, payload: Payload) -> Iterator[Finding]:
    release, value = payload.release, at.text
    if key == keys.DELETE and value != "true" and not manifest.is_a("ClusterOperator"):
        fixes = {"false": Fix([Remove(at)]), "true": Fix([SetValue(at, "true")], "updates will delete the object")}
        yield Finding(
            at,
            f'{manifest} has the delete value "{value}"',
            code="delete-value",
            effect="the CVO will fail on it for ever: Invalid delete annotation",
            remedy='remove the annotation to keep the object, or write "true" to delete it from clusters',
            fix=fixes.get(value.strip().lower()),
        )
    elif key == keys.CREATE_ONLY and value.lower() not in ("true", "false"):
        yield Finding(at, f'{manifest} is not create-only, as "{value}" is not "true"', code="create-only-value")
    elif key == keys.BOOTSTRAP_REQUIRED and value == "true" and manifest.annotations.get(keys.CAPABILITY):
        if release.has("bootstrap-required-annotation") and manifest.is_a(CRD):
            message = f"{manifest} is required at bootstrap, yet depends on a capability"
            effect = "the bootstrap renderer of openshift/api will panic on it"
            yield Finding(at, message, code="bootstrap-capability", effect=effect)
    elif key.startswith(keys.INCLUDE) and value not in ("true", *release.names("exclusion_values")):
        profiles = [keys.INCLUDE + profile for profile in release.profiles]
        if key in profiles and "true" in map(manifest.annotations.get, profiles):  # else it is missing-profile
            fix = Fix([SetValue(at, "true")], "clusters of that profile will get the object")
            message = f'{manifest} is left out of a profile, as "{value}" is not exactly "true"'
            yield Finding(at, message, code="profile-value", fix=fix if near_miss(value, ["true"]) else None)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))

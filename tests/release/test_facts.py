"""The release data is complete, has its reasons, and agrees with the reference."""

import json
from pathlib import Path
from typing import get_args

import pytest

from payload_lint.release.facts import DATA, Behaviour, Release, _topic, known_releases, nearest_release

FLAGS = {
    "comments-separate": "separatorMayCarryComment",
    "name-required": "missingNameFailsLoad",
    "unique-in-file": "duplicateIdentityInFileFailsLoad",
    "null-annotation-is-empty": "nullAnnotationReadsAsEmptyString",
    "template-error-skips-file": "cvoTemplateErrorSkipsFile",
    "template-has-images": "cvoTemplateHasImages",
    "version-always-replaced": "ocSubstitutesVersionWithoutImageReferences",
    "capability-annotation": "capabilityAnnotation",
    "feature-set-annotation": "featureSetAnnotation",
    "gate-expressions": "featureSetWithFeatureGateExcludes",
    "major-version-annotation": "majorVersionAnnotation",
    "bootstrap-required-annotation": "bootstrapRequiredAnnotation",
    "inject-tls-annotation": "injectTlsAnnotation",
    "overrides-may-ignore-group": "overrideGroupIgnoredInEarlyZStreams",
    "overrides-unique": "overrideDuplicatesRejectedByApi",
    "overrides-block-patch-updates": "overridesBlockPatchUpdates",
    "injected-ca-bundle-kept": "injectedCaBundleKept",
    "aggregated-rules-kept": "aggregatedClusterRoleRulesLeftAlone",
}


@pytest.mark.parametrize("topic", sorted(path.stem for path in Path(DATA).glob("*.yaml")))
def test_every_fact_has_a_reason_and_known_bounds(topic):
    for section, entries in _topic(topic).items():
        for entry in entries if section != "releases" else ():
            assert entry["why"][-1] == ".", entry
            assert {entry[bound] for bound in ("since", "until") if bound in entry} <= set(known_releases())
            assert None not in entry.values(), entry  # an unquoted comma has split a value


def test_code_and_data_name_the_same_behaviours():
    assert {name for entry in _topic("releases")["behaviours"] for name in entry["names"]} == set(get_args(Behaviour))


@pytest.mark.parametrize(
    ("given", "used"), [("4.20.3-rc.1", "4.20"), ("v4.10", "4.10"), ("4.23", "5.0"), ("4.2", "4.9"), ("7.1", "5.0")]
)
def test_nearest_release(given, used):
    assert nearest_release(given) == used


@pytest.mark.parametrize("name", known_releases())
def test_agrees_with_the_reference(name, shared):
    ours, theirs = Release(name), json.loads((shared / "reference/releases.json").read_text())["releases"][name]
    assert ours.kubernetes == theirs["kubernetes"]
    assert {ours_: ours.has(ours_) for ours_ in FLAGS} == {
        ours_: theirs["flags"][flag] for ours_, flag in FLAGS.items()
    }
    assert sorted(ours.capabilities) == sorted(theirs["knownCapabilities"])
    assert sorted(ours.known_feature_sets) == sorted(theirs["knownFeatureSets"])
    assert sorted(ours.typed_kinds) == sorted(theirs["typedKinds"])
    assert list(ours.profiles) == theirs["profiles"]["usedByClusters"]
    assert {c: list(gates) for c, gates in ours.capability_gates.items()} == theirs["capabilitiesNeedingAnyGate"]
    assert sorted(ours.names("outside_objects", kind="CatalogSource")) == sorted(theirs["defaultCatalogSources"])
    implications = {
        (e["capability"], e["implies"]) for e in ours.entries("capability_implications") if "hosted" not in e
    }
    assert implications == {(e["capability"], e["requires"]) for e in theirs["capabilityDependencies"]}
    if ours.capabilities:
        assert ours.baselines == {key: set(names) for key, names in theirs["baselineCapabilitySets"].items()}

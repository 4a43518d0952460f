"""Capabilities, gates, kinds and fields are learnt from the input."""

import json
import os
from pathlib import Path

import pytest

from helpers import (
    BOTH,
    CAPABILITY,
    FEATURE_GATE,
    FEATURE_SET,
    binding,
    cli,
    coded,
    commit_all,
    findings,
    git,
    in_component,
    namespace,
    obj,
    refusal,
    summary,
    write,
    write_payload,
)
from newer import (
    FEATURES,
    LIGHTING,
    NEWER,
    PREVIEW,
    TYPES,
    VENDOR,
    cluster_versions,
    go_capabilities,
    go_gates,
    openapi,
    requirement,
)
from payload_lint.release.index import shipped_index

HANG = "missing-capability[namespace] lamp"
UNKNOWN = "invalid-annotation[unknown-name] openshift-lamp"
NEEDS = ("--select", "needs,invalid-annotation")
OTHERS = {FEATURE_SET: "Default,OKD,DevPreviewNoUpgrade,CustomNoUpgrade"}
PREVIEW_GATE = "enable(inTechPreviewNoUpgrade())."


def account(notes=None, **body):
    return obj("ServiceAccount", "lamp", notes, **body)


def payload_of(*manifests, release=NEWER):
    return write_payload("p", manifests, release)


def from_payload(manifests, rule=None):
    return coded(payload_of(cluster_versions(["Ingress", "Lighting", "Power"], rule=rule), *manifests), *NEEDS)


def from_index(manifests, rule=None):
    source = payload_of(cluster_versions(["Ingress", "Lighting", "Power"], rule=rule))
    assert cli("index", source, "--output", "index.json.gz").code == 0
    return in_component(manifests, "--index", "index.json.gz", "--release", NEWER, *NEEDS)


def from_vendor(manifests, rule=None):
    write(".", {TYPES: go_capabilities("Lighting", "Power", markers=[f'XValidation:rule="{rule}"'])})
    return in_component(manifests, "--release", NEWER, *NEEDS)


@pytest.mark.parametrize("lint", [from_payload, from_index, from_vendor])
class TestEachSource:
    def test_a_new_capability_is_solved_like_any_other(self, lint):
        assert lint([namespace(LIGHTING), account(LIGHTING)]) == []
        assert lint([namespace(LIGHTING), account()]) == [f"error {HANG}"]

    def test_what_it_requires_is_learnt_too(self, lint):
        manifests = [namespace({CAPABILITY: "Power"}), account(LIGHTING)]
        assert lint(manifests) == [f"error {HANG}"]
        assert lint(manifests, requirement("Lighting", "Power")) == []

    def test_a_misspelling_of_it_is_corrected(self, lint):
        assert lint([namespace({CAPABILITY: "Lihgting"})]) == ["error invalid-annotation[misspelt-name] openshift-lamp"]

    def test_hosted_clusters_may_never_have_it(self, lint):
        assert lint([namespace(), account(BOTH | LIGHTING)]) == ["warning profile-mismatch[namespace] lamp"]
        assert lint([namespace(), account(BOTH)]) == ["error profile-mismatch[namespace] lamp"]

    def test_hosted_clusters_may_turn_it_off(self, lint):
        standalone_twin = account(LIGHTING)
        hosted_twin = account(BOTH | {"include.release.openshift.io/self-managed-high-availability": None})
        assert lint([namespace(BOTH | LIGHTING), standalone_twin, hosted_twin]) == [f"warning {HANG}"]


def test_only_a_payload_proves_that_a_capability_does_not_exist():
    manifests = [namespace({CAPABILITY: "Heating"})]
    assert from_payload(manifests) == from_payload([namespace({CAPABILITY: "Console"})]) == [f"error {UNKNOWN}"]
    assert from_index(manifests) == from_vendor(manifests) == [f"warning {UNKNOWN}"]
    assert from_vendor([namespace({CAPABILITY: "Console"})]) == []


def test_a_payload_that_lacks_a_variant_of_the_crd_proves_nothing():
    manifests = [cluster_versions(["Ingress"], OTHERS), namespace(LIGHTING)]
    assert coded(payload_of(*manifests), *NEEDS) == [f"warning {UNKNOWN}"]


def test_a_payload_with_a_broken_variant_of_the_crd_proves_nothing():
    broken = "metadata: {name: clusterversions.config.openshift.io\n"
    source = payload_of(cluster_versions(["Ingress"]), namespace(LIGHTING), broken)
    assert f"warning {UNKNOWN}" in coded(source, *NEEDS)


def test_a_known_release_learns_from_its_payload_too():
    source = payload_of(cluster_versions(["Lighting"]), namespace(LIGHTING), account(), release="4.20")
    assert coded(source, *NEEDS) == [f"error {HANG}"]


def test_a_hang_behind_a_capability_that_nothing_declares_is_still_reported():
    assert coded(payload_of(namespace(LIGHTING), account()), *NEEDS) == [f"warning {UNKNOWN}", f"warning {HANG}"]
    assert coded(payload_of(namespace(LIGHTING), account(LIGHTING)), "--select", "needs") == []


def test_a_capability_that_only_a_preview_lists_exists_only_there():
    crds = [cluster_versions(["Ingress"], OTHERS), cluster_versions(["Ingress", "Lighting"], PREVIEW)]
    source = payload_of(*crds, namespace(PREVIEW), account(LIGHTING))
    assert coded(source, *NEEDS) == []
    assert "ServiceAccount" not in cli("plan", source, "--format", "json").out
    assert "ServiceAccount" in cli("plan", source, "--format", "json", "--feature-set", "TechPreviewNoUpgrade").out
    explained = cli("why", "capability/Lighting", source).out
    assert "only with the feature set TechPreviewNoUpgrade" in explained and "newer than" in explained

    cli("index", source, "--output", "index.json")
    assert in_component([namespace(PREVIEW), account(LIGHTING)], "--index", "index.json", "--release", NEWER) == []


def test_which_custom_gates_bring_a_preview_capability_is_unknown():
    previews = {FEATURE_SET: "TechPreviewNoUpgrade,CustomNoUpgrade"}
    crds = [cluster_versions(["Ingress"], {FEATURE_SET: "Default"}), cluster_versions(["Lighting"], previews)]
    source = payload_of(*crds, namespace(PREVIEW), account(LIGHTING))
    assert coded(source, *NEEDS) == ["warning feature-set-mismatch[namespace] lamp"]


def test_a_variant_of_the_crd_may_be_behind_a_gate():
    gated = {FEATURE_GATE: "Lamps"}
    crds = [cluster_versions(["Ingress"], {FEATURE_GATE: "-Lamps"}), cluster_versions(["Lighting"], gated)]
    assert coded(payload_of(*crds, namespace(gated), account(LIGHTING)), *NEEDS) == []


def test_a_vendored_capability_behind_a_vendored_gate():
    markers = ['FeatureGateAwareEnum:featureGate="",enum=Power', "FeatureGateAwareEnum:featureGate=Lamps,enum=Lighting"]
    write(".", {TYPES: go_capabilities("Lighting", "Power", markers=markers), FEATURES: go_gates(Lamps=PREVIEW_GATE)})
    gated = namespace({FEATURE_GATE: "Lamps"})
    assert in_component([gated, account(LIGHTING)], "--release", NEWER, *NEEDS) == []
    assert in_component([gated, account({CAPABILITY: "Power"})], "--release", NEWER, *NEEDS) != []


def test_a_capability_that_has_left_its_preview():
    manifests = [
        namespace({FEATURE_SET: "TechPreviewNoUpgrade,DevPreviewNoUpgrade,CustomNoUpgrade"}),
        account({CAPABILITY: "ClusterAPI"}),
    ]
    assert in_component(manifests, "--release", NEWER, *NEEDS) == []
    write(".", {TYPES: go_capabilities("ClusterAPI", "CompatibilityRequirements")})
    assert in_component(manifests, "--release", NEWER, *NEEDS) == ["error feature-set-mismatch[namespace] lamp"]


def test_a_lagging_copy_brings_back_no_requirement_and_no_gate():
    (removed, *_) = sorted(set(shipped_index("4.22").gates["known"]) - set(shipped_index("5.0").gates["known"]))
    marker = f'XValidation:rule="{requirement("baremetal", "MachineAPI")}"'
    write(".", {TYPES: go_capabilities("baremetal", markers=[marker]), FEATURES: go_gates(**{removed: ""})})
    manifests = [namespace({CAPABILITY: "MachineAPI"}), account({CAPABILITY: "baremetal"})]
    assert in_component(manifests, "--release", NEWER, *NEEDS) == [f"error {HANG}"]
    expected = ["warning invalid-annotation[unknown-gate] openshift-lamp"]
    assert in_component([namespace({FEATURE_GATE: removed})], "--release", NEWER, *NEEDS) == expected


def test_a_finished_release_learns_nothing_from_a_newer_copy_or_index():
    from_index([namespace()])
    from_vendor([namespace()])
    assert in_component([namespace(LIGHTING)], "--index", "index.json.gz", *NEEDS) == [f"error {UNKNOWN}"]
    assert in_component([namespace(LIGHTING)], "--release", "5.0", *NEEDS) == []


@pytest.mark.parametrize(
    ("call", "lacks_namespace"),
    [
        (PREVIEW_GATE, False),
        ("enableIn(configv1.TechPreviewNoUpgrade).", False),
        ("enable(inDefault(), inTechPreviewNoUpgrade()).", True),
        ("enable(inClusterProfile(Hypershift), inDefault()).", False),
        ("enableForClusterProfile(SelfManaged, configv1.Default).", True),
        ("enable(inVersion(5, greaterThanOrEqual), inTechPreviewNoUpgrade()).", True),  # it may be on anywhere
    ],
)
def test_a_vendored_gate_is_on_where_its_source_says(call, lacks_namespace):
    write(".", {FEATURES: go_gates(Lamps=call, Shades="enable(inDefault()).")})
    manifests = [namespace({FEATURE_SET: "TechPreviewNoUpgrade,CustomNoUpgrade"}), account({FEATURE_GATE: "Lamps"})]
    expected = ["error feature-set-mismatch[namespace] lamp"] * lacks_namespace
    assert in_component(manifests, "--release", NEWER, *NEEDS) == expected


@pytest.mark.parametrize("home", [VENDOR, f"openshift/{VENDOR}", ""])
def test_where_the_source_is_looked_for(home):
    source = go_capabilities("Lighting").replace("\n", "\r\n") + '// Old ClusterVersionCapability = "Heating"\n'
    write(".", {TYPES.replace(VENDOR, home): source})
    write("openshift/manifests", [namespace(LIGHTING), namespace({CAPABILITY: "Heating"}, "other")])
    assert coded("openshift/manifests", *NEEDS) == ["warning invalid-annotation[unknown-name] other"]


def test_an_unreadable_source_is_named():
    Path(TYPES).parent.mkdir(parents=True)
    Path(TYPES).symlink_to("nowhere")
    assert f"{TYPES}: cannot read" in cli(write("manifests", [namespace()])).err


def test_the_release_before_had_the_new_capabilities_that_it_shipped_with():
    write(".", {TYPES: go_capabilities("Lighting")})
    write("manifests", [namespace(), binding(LIGHTING)])
    commit_all()
    git("branch", "release-9.0")
    write("manifests", [namespace(), binding(LIGHTING, role="edit")])
    assert coded("--release", NEWER) == ["error immutable-field[changed] lamp"]


@pytest.mark.parametrize(
    ("indexed", "linted", "is_learnt"),
    [("9.1", "9.2", True), ("9.1", "9.0", False), ("4.20", "4.20", True), ("4.20", "4.21", False)],
)
def test_the_releases_that_an_index_speaks_for(indexed, linted, is_learnt):
    cli("index", payload_of(cluster_versions(["Lighting"]), release=indexed), "--output", "index.json")
    reported = in_component([namespace(LIGHTING)], "--index", "index.json", "--release", linted, *NEEDS)
    assert (reported == []) == is_learnt


def test_a_crd_proves_nothing_in_a_component_or_without_its_enum():
    console = namespace({CAPABILITY: "Console"})
    assert in_component([cluster_versions(["Ingress"]), console], *NEEDS) == []
    assert coded(payload_of(cluster_versions(None), console), *NEEDS) == []


def test_an_operand_and_the_repository_around_a_payload_say_nothing():
    write("assets", [cluster_versions(["Lighting"])])
    assert in_component([namespace(LIGHTING)], "--operands", "assets", *NEEDS) == [f"error {UNKNOWN}"]
    write(".", {TYPES: go_capabilities("Lighting")})
    assert coded(payload_of(namespace(LIGHTING)), *NEEDS) == [f"warning {UNKNOWN}"]


def test_the_vendored_source_is_found_from_another_directory():
    write("clone", {TYPES: go_capabilities("Lighting"), "manifests/00.yaml": namespace(LIGHTING)})
    commit_all("clone")
    os.chdir("clone/manifests")
    assert coded(".", *NEEDS) == []


def test_a_capability_that_surely_does_not_exist_is_reported_once():
    manifests = [namespace({CAPABILITY: "Heating"}), account()]
    assert from_payload(manifests) == in_component(manifests, *NEEDS) == [f"error {UNKNOWN}"]


def test_a_new_capability_that_is_no_preview_is_proven_on_custom_clusters_too():
    no_custom = namespace({FEATURE_SET: "Default,OKD,TechPreviewNoUpgrade,DevPreviewNoUpgrade"})
    assert from_vendor([no_custom, account(LIGHTING)]) == ["error feature-set-mismatch[namespace] lamp"]
    marker = "FeatureGateAwareEnum:featureGate=Lamps,enum=Lighting"
    write(".", {TYPES: go_capabilities("Lighting", markers=[marker]), FEATURES: go_gates(Lamps=PREVIEW_GATE)})
    for provider, level in ((no_custom, "warning"), (namespace({FEATURE_SET: "Default"}), "error")):
        expected = [f"{level} feature-set-mismatch[namespace] lamp"]
        assert in_component([provider, account(LIGHTING)], "--release", NEWER, *NEEDS) == expected


def test_a_known_capability_is_proven_on_hosted_clusters():
    manifests = [namespace(), account(BOTH | {CAPABILITY: "Console"})]
    assert from_payload([cluster_versions(["Console"]), *manifests]) == ["error profile-mismatch[namespace] lamp"]


def test_a_finished_release_did_not_have_a_capability_that_it_named_too_early():
    write(".", {TYPES: go_capabilities("Lighting")})
    write("manifests", [namespace(), binding(LIGHTING)])
    commit_all()
    git("branch", "release-4.22")
    write("manifests", [namespace(), binding(LIGHTING, role="edit")])
    assert coded("--release", "5.0") == []


def test_an_index_keeps_its_release():
    cli("index", payload_of(namespace()), "--output", "index.json")
    facts = summary(write("manifests", [namespace()]), "--index", "index.json")
    assert (facts["release"], facts["release_data"]) == (NEWER, "5.0")
    assert not any("is an index of" in notice for notice in facts["notices"])


def test_an_index_says_what_it_leaves_out_for_an_unknown_capability():
    assert "leaves out 1 manifest with an unknown capability" in cli("index", payload_of(namespace(LIGHTING))).err


def test_a_variant_of_the_crd_for_another_major_version_says_nothing():
    other = cluster_versions(["Ingress", "Lighting"], {"release.openshift.io/major-version": "4"})
    assert coded(payload_of(cluster_versions(["Ingress"]), other, namespace(LIGHTING)), *NEEDS) == [f"error {UNKNOWN}"]


class TestOpenApi:
    FLAGS = ("--index", "index.json", "--release", NEWER, "--select", "apply,needs")

    @pytest.fixture(autouse=True)
    def index(self, _alone):
        write(".", {"api.json": openapi()})
        assert cli("index", payload_of(namespace()), "--openapi", "api.json", "-o", "index.json").code == 0

    def test_a_new_field_is_known_and_checked_beside_the_old_ones(self):
        assert in_component([namespace(), account(wick={"length": 1}, secrets=[])], *self.FLAGS) == []
        write("manifests", [namespace(), account(wick={"lenght": 1})])
        (finding,) = findings("manifests", *self.FLAGS)
        assert "write it as wick.length" in finding["remedy"]

    def test_a_new_kind_is_served_and_has_its_scope(self):
        beacon = obj("Beacon", "b", api="beacons.k8s.io/v1", namespace="")
        assert in_component([beacon], *self.FLAGS) == []
        assert in_component([beacon], *self.FLAGS[2:]) == ["warning missing-dependency[api] b"]

    def test_custom_resources_are_left_out(self):
        assert "Secretive" not in Path("index.json").read_text()

    def test_a_long_chain_of_types(self):
        name = "io.k8s.api.core.v1.Wick"
        links = {f"{name}{n or ''}": {"items": {"$ref": f"#/definitions/{name}{n + 1}"}} for n in range(2000)}
        write(".", {"api.json": openapi(**links, **{f"{name}2000": {}})})
        cli("index", "p", "--openapi", "api.json", "-o", "index.json")
        assert in_component([namespace(), account()], *self.FLAGS) == []

    @pytest.mark.parametrize(
        "content",
        [
            "not JSON",
            "[]",
            {"paths": {}, "definitions": {}},
            openapi(**{"io.k8s.api.core.v1.Wick": {"$ref": "#/definitions/a.b.Gone"}}),
            openapi(**{"io.k8s.api.core.v1.Wick": {"type": "null"}}),
        ],
    )
    def test_another_file_is_refused(self, content):
        write(".", {"api.json": content})
        assert "api.json: not an OpenAPI document" in refusal("index", "p", "--openapi", "api.json")

    def test_the_document_is_not_overwritten(self):
        assert "not overwritten" in refusal("index", "p", "--openapi", "api.json", "-o", "api.json")

    def test_a_damaged_table_is_refused(self):
        content = json.loads(Path("index.json").read_text())
        del content["kubernetes"]["$defs"]["core.v1.Wick"]
        write(".", {"index.json": content})
        assert "the index is damaged" in refusal("p", "--index", "index.json")

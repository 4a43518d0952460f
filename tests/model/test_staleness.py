"""On a release that is newer than the data, what rests on that data says so, and nothing new is removed."""

import re
import shlex

import pytest

from helpers import (
    CAPABILITY,
    FEATURE_GATE,
    INCLUDE,
    STANDALONE,
    binding,
    cli,
    coded,
    commit_all,
    crd,
    deployment,
    findings,
    in_component,
    in_payload,
    namespace,
    obj,
    summary,
    write,
    write_payload,
)
from newer import NEWER
from payload_lint.engine.running.registry import all_rules
from payload_lint.engine.triage import evidence
from payload_lint.release.index import shipped_index
from snapshots import unpack_snapshot

ASSUMPTION = "since payload-lint's data for 5.0"
ON_DATA = [
    (rule.name, name) for rule in all_rules().values() for name, code in rule.codes.items() if code.rests_on_data
]


def only_finding(manifests, release=NEWER, rule="unknown-field"):
    (finding,) = findings(write("manifests", [namespace(), *manifests]), "--release", release, "--select", rule)
    return finding


@pytest.mark.parametrize(("rule", "code"), ON_DATA)
def test_a_code_that_rests_on_the_data_says_so_and_removes_nothing(rule, code, monkeypatch):
    monkeypatch.setattr(evidence, "is_past_data", lambda release: True)  # some snapshots need an old release
    arguments = shlex.split(unpack_snapshot(rule, code).command)
    newer = [one for one in findings(*arguments) if (one["rule"], one["code"]) == (rule, code)]
    assert newer
    for finding in newer:
        assert finding["severity"] != "error" and "since payload-lint's data" in finding["assumes"]
        assert not re.search("remove|drop|without|leave it out", finding["remedy"])


@pytest.mark.parametrize("pod", [{"wickLength": 3}, {"workingDir": "/"}, {"hostnames": "a"}])
def test_a_field_that_may_be_new_is_neither_removed_nor_moved(pod):
    assert ASSUMPTION not in (only_finding([deployment(pod=pod)], "4.20")["assumes"] or "")
    finding = only_finding([deployment(pod=pod)])
    assert ASSUMPTION in finding["assumes"] and finding["evidence"] == "guess"
    assert "--openapi" in finding["remedy"] and "remove" not in finding["remedy"] and not finding["fix"]


def test_the_newest_known_release_may_still_gain_a_field():
    assert "remove" not in only_finding([deployment(pod={"wickLength": 3})], "5.0")["remedy"]
    assert only_finding([deployment(pod={"workingDir": "/"})], "5.0")["fix"]


def test_a_field_in_the_wrong_case_or_unknown_to_a_crd_at_hand_is_not_new():
    assert only_finding([deployment(pod={"hostnetwork": True})])["fix"]
    lamps = crd(fields={"properties": {"hue": {"type": "string"}}})
    assert only_finding([lamps, obj("Lamp", "desk", spec={"wick": 1})])["remedy"].startswith("correct its name")


def test_a_field_may_be_newer_than_the_crd_in_the_index():
    finding = only_finding([obj("PrometheusRule", "lamp", spec={"wickLength": 1})])
    assert finding["evidence"] == "index" and "newer --index" in finding["remedy"]


@pytest.mark.parametrize(
    ("container", "level"),
    [
        ({"imagePullPolicy": "WhenTheTagMoves"}, "warning"),
        ({"imagePullPolicy": "Allways"}, "error"),
        ({"livenessProbe": {"webSocket": {}}}, "warning"),
        ({"livenessProbe": {"httpGte": {}}}, "error"),
        ({"livenessProbe": {"periodSeconds": 1}}, "error"),
    ],
)
def test_a_new_choice_or_a_new_field_refuses_nothing(container, level):
    manifests = [namespace(), deployment(container=container)]
    for release, expected in (("4.20", "error"), (NEWER, level)):
        (finding,) = in_component(manifests, "--release", release, "--select", "invalid-field")
        assert finding.startswith(expected)


def test_a_profile_may_be_new():
    edge = obj("ConfigMap", "a", {INCLUDE + STANDALONE: None, INCLUDE + "edge": "true"})
    bare = obj("ConfigMap", "b", {INCLUDE + STANDALONE: None, INCLUDE + "single-node-developer": "true"})
    assert in_payload([edge, bare], NEWER, "--select", "missing-profile") == [
        "error missing-profile[absent] b",
        "warning missing-profile[absent] a",
    ]


def test_a_gate_that_must_be_off_may_be_new():
    finding = only_finding([obj("ConfigMap", "a", {FEATURE_GATE: "-Lamps"})], rule="invalid-annotation")
    assert "remove" not in finding["remedy"] and ASSUMPTION in finding["assumes"]


def test_a_gate_may_have_been_promoted_since_the_index():
    gated = {FEATURE_GATE: "ClusterAPIMachineManagement"}
    manifests, flags = [namespace(gated), obj("ConfigMap", "a")], ("--select", "needs", "--release")
    assert in_component(manifests, *flags, "5.0") == ["error feature-set-mismatch[namespace] a"]
    assert in_component(manifests, *flags, NEWER) == ["warning feature-set-mismatch[namespace] a"]
    write(".", {"index.json": shipped_index("5.0")._replace(release=NEWER)._asdict()})
    assert in_component(manifests, *flags, NEWER, "--index", "index.json") == [
        "error feature-set-mismatch[namespace] a"
    ]

    manifests = [namespace({CAPABILITY: "Console"}), obj("ConfigMap", "a", gated)]
    assert in_component(manifests, *flags, NEWER) == ["error missing-capability[namespace] a"]


def test_a_stray_key_in_the_metadata_or_a_custom_resource_excuses_nothing():
    stray = obj("ConfigMap", "A_")
    stray["metadata"]["wick"] = 1
    lamps = crd(fields={"properties": {"hue": {"type": "string", "enum": ["red"]}}})
    manifests = [stray, lamps, obj("Lamp", "desk", spec={"hue": "turquoise", "wick": 1})]
    assert [one.split()[0] for one in in_payload(manifests, NEWER, "--select", "invalid-field")] == ["error", "error"]


def test_a_fix_that_only_adds_a_key_is_still_offered():
    edge = obj("ConfigMap", "a", {INCLUDE + STANDALONE: None, INCLUDE + "edge": "true"})
    assert only_finding([edge], rule="missing-profile")["fix"] == "unsafe"


def test_a_payload_proves_that_a_gate_does_not_exist():
    table = obj("FeatureGate", "cluster", status={"featureGates": [{"version": "1", "enabled": [{"name": "Shades"}]}]})
    gated = obj("ConfigMap", "a", {FEATURE_GATE: "Lamps"})
    expected = ["error invalid-annotation[unknown-gate] a"]
    assert in_payload([table, gated], NEWER, "--select", "invalid-annotation") == expected
    assert in_component([gated], "--release", "4.22", "--select", "invalid-annotation") == expected
    in_a_host = in_component([gated], "--payload", "p", "--release", NEWER, "--select", "invalid-annotation")
    assert in_a_host == ["warning invalid-annotation[unknown-gate] a"]


def test_a_later_api_server_may_fill_in_what_a_policy_misses():
    arguments = shlex.split(re.sub(r" --release \S+", "", unpack_snapshot("policy-denies", "write").command))
    levels = [findings(*arguments, "--release", release)[0]["severity"] for release in ("5.0", NEWER)]
    assert levels == ["error", "warning"]


def test_a_known_release_keeps_its_errors_though_only_a_tag_names_it():
    write(".", {".ci-operator.yaml": "tag: golang-openshift-4.20\n"})
    write("manifests", [namespace(), deployment(container={"imagePullPolicy": "WhenTheTagMoves"})])
    commit_all()
    assert "error invalid-field[value] lamp-operator" in coded()


def test_what_the_files_prove_is_still_an_error():
    old = write_payload("old", [namespace(), binding()], "9.0")
    new = write_payload("new", [namespace(), binding(role="edit")], NEWER)
    assert coded(new, "--previous", old) == ["error immutable-field[changed] lamp"]


def test_what_is_new_in_an_update_is_told_only_by_the_release_just_before():
    files = {
        "0000_20_lamp_desk.yaml": obj("Lamp", "desk"),
        "0000_50_lamp_crd.yaml": crd(),
        "0000_00_a.yaml": namespace(),
    }
    next_one, later = (write_payload(name, files, name) for name in ("5.1", "5.2"))
    assert "error dependency-order[update] desk" in coded(next_one) and summary(next_one)["not_judged"] == []
    assert "error dependency-order[update] desk" not in coded(later)
    assert "the release before is unknown" in cli(later).out
    assert summary(later, "--previous", next_one)["not_judged"] == []


def test_the_api_server_before_a_newer_release_is_that_of_the_newest_known():
    policy = obj("MutatingAdmissionPolicy", "p", api="admissionregistration.k8s.io/v1")
    for release, count in (("5.0", 1), ("5.1", 0)):
        source = write_payload(release, {"0000_10_lamp_policy.yaml": policy}, release)
        assert len(coded(source, "--select", "ahead-of-api-server")) == count


def test_a_skipped_release_is_noticed_among_unknown_ones():
    old, new = (write_payload(name, [namespace()], name) for name in ("5.0", "5.3"))
    assert "skips 5.1 and 5.2" in cli(new, "--previous", old).err

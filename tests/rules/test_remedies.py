"""Following a remedy does no harm, and each guess is named."""

import pytest

from helpers import (
    CAPABILITY,
    FEATURE_GATE,
    FEATURE_SET,
    crd,
    deployment,
    findings,
    namespace,
    obj,
    write,
    write_payload,
)
from payload_lint.engine.triage.evidence import UNNAMED_GUESS
from samples import CONSOLE, account, mounting, role
from snapshots import SNAPSHOTS


def only(rule, manifests, release="4.20", *flags):
    (finding,) = findings(write_payload("p", manifests, release), "--select", rule, *flags)
    return finding


def in_update(rule, before, after):
    return only(rule, after, "4.20", "--previous", write_payload("old", before, "4.19"))


@pytest.mark.parametrize(
    ("manifest", "home"),
    [
        (mounting({"configMap": {"name": "a"}, "defaultMode": 493}), "configMap.defaultMode"),
        (mounting({"secret": {"secretName": "a"}, "optional": True}), "secret.optional"),
        (deployment(container={"livenessProbe": {"httpGet": {"path": "/"}, "port": 80}}), "httpGet.port"),
    ],
)
def test_a_misindented_field_goes_into_the_block_beside_it(manifest, home):
    remedy = only("unknown-field", [namespace(), manifest])["remedy"]
    assert remedy.startswith("move it to ") and remedy.endswith(home)


def test_an_unknown_field_is_removed_only_if_it_is_not_wanted():
    assert only("unknown-field", [obj("ClusterRole", "a", colour="amber")])["remedy"].startswith("correct its name")


@pytest.mark.parametrize(
    ("release", "notes", "advice"),
    [
        ("4.20", {FEATURE_GATE: "Dimming"}, f"use {FEATURE_SET} instead"),
        ("4.11", {FEATURE_SET: "TechPreviewNoUpgrade"}, f"write {FEATURE_GATE}: TechPreviewNoUpgrade instead"),
        ("4.9", {FEATURE_SET: "TechPreviewNoUpgrade"}, "remove the manifest from this branch"),
        ("4.9", {CAPABILITY: "Console"}, "no capability can be turned off"),
    ],
)
def test_a_backported_preview_stays_gated(release, notes, advice):
    finding = only("invalid-annotation", [obj("ClusterRole", "a", notes)], release)
    assert advice in finding["remedy"] and finding["effect"] == "the annotation keeps the object off no cluster"


@pytest.mark.parametrize(
    ("before", "after", "verb", "speaks_of_removing"),
    [
        ({}, {"hostPID": True}, "adds", False),
        ({"subdomain": "a"}, {"subdomain": "b"}, "changes", False),
        ({"nodeSelector": {"a": "b", "c": "d"}}, {"nodeSelector": {"a": "b"}}, "drops", True),
    ],
)
def test_only_a_removed_field_is_told_not_to_be_removed(before, after, verb, speaks_of_removing):
    finding = in_update("change-not-applied", [deployment(pod=before)], [deployment(pod=after)])
    assert f" {verb} " in finding["message"]
    assert ("instead of removing" in finding["remedy"]) == speaks_of_removing


def cluster_scoped():
    definition = crd()
    definition["spec"]["scope"] = "Cluster"
    return definition


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        ("change-not-applied", namespace(labels={"openshift.io/run-level": "1"}), namespace()),
        ("immutable-field", crd(), cluster_scoped()),
        ("capability-force-enabled", namespace(), namespace(CONSOLE)),
    ],
)
def test_nothing_that_holds_data_is_to_be_replaced_under_a_new_name(rule, before, after):
    remedy = in_update(rule, [before], [after])["remedy"]
    assert "a tombstone would delete every" in remedy and "new name" not in remedy


@pytest.mark.parametrize(
    "entry",
    [
        {"apiGroups": ["logs.example.com"], "resources": ["kitchen"]},
        {"apiGroups": ["", "logs.example.com"], "resources": ["kitchen/log"]},
        {"apiGroups": [""], "resources": ["namespaces"], "resourceNames": ["openshift-lamps"]},
    ],
)
def test_a_grant_that_may_work_gets_no_fix(entry):
    write("manifests", [namespace(), role() | {"rules": [entry | {"verbs": ["get"]}]}])
    (finding,) = findings("manifests", "--release", "4.20", "--select", "suspicious-rbac")
    assert finding["fix"] is None and finding["effect"].startswith("if the name is a mistake")


def test_a_key_in_the_wrong_place_is_told_the_right_one():
    message = only("misplaced-metadata", [deployment({"openshift.io/required-scc": "restricted-v2"})])["message"]
    assert message.endswith("an annotation of the object, and is read only as an annotation of the pod template")


def test_a_guess_is_named():
    finding = only("dangling-reference", [namespace(), account(), deployment(pod={"serviceAccountName": "lamb"})])
    assert finding["assumes"] == "no operator or installer creates the missing object"
    assert [path for path in SNAPSHOTS.glob("*/*") if UNNAMED_GUESS in path.read_text()] == []

"""The rule `unloadable`."""

import os

import pytest

from bundles import CSV_FILE, csv, in_bundle, write_bundle
from helpers import (
    coded,
    crd,
    findings,
    image_references,
    in_component,
    in_payload,
    namespace,
    with_operands,
    write,
    write_payload,
)
from samples import account, by_rule, in_component_alone, with_operands_alone


def test_a_broken_file_is_one_cause():
    found = in_payload(["kind: Namespace\nmetadata: {name: other\n", account(namespace="other")])
    assert found == ["error unloadable[syntax] -"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("release-metadata", '{"kind": "cincinnati-metadata-v0", "version": "4.20"}', "semantic version"),
        ("release-metadata", '{"kind": "cincinnati-metadata-v0", "version": "4.20.1"}', "is named"),
        ("release-metadata", "kind: cincinnati-metadata-v0\n", "must be JSON"),
        ("image-references", "Kind: ImageStream\napiVersion: v1\nMetadata: {Name: 4.20.0}\n", "needs apiVersion"),
    ],
)
def test_release_files(name, content, words):
    (finding,) = findings(write_payload("p", {"0000_50_a_1.yaml": namespace(), name: content}))
    assert finding["rule"] == "unloadable" and words in finding["message"]


ONLY = ("--select", "unloadable")
OWN = "0000_00_cluster-version-operator_01.yaml"


def test_one_object_twice():
    found = in_payload([[account(), account()]])
    assert found == ["error unloadable[object] lamp"]


def test_an_empty_file_in_a_component():
    found = in_component([namespace(), ""], *ONLY)
    assert found == ["error unloadable[first-document] -"]


def test_tags_that_are_not_a_list():
    found = in_component(
        {"00.yaml": namespace(), "image-references": image_references() | {"spec": {"tags": 1}}}, *ONLY
    )
    assert found == ["error unloadable[image-references] -"]


def test_metadata_of_another_kind():
    found = coded(write_payload("p", {"0000_50_a_1.yaml": namespace(), "release-metadata": {"kind": "a"}}))
    assert found == ["error unloadable[release-metadata] -"]


def test_a_file_that_is_nested_too_deeply():
    found = in_payload(["a: " + "[" * 300])
    assert found == ["error unloadable[unreadable] -"]


def test_a_broken_template():
    found = in_component({OWN: "a: {{ .Nothing }}"}, *ONLY)
    assert found == ["error unloadable[syntax] -"]


def test_a_broken_template_that_the_cvo_skips():
    found = in_component({OWN: "a: {{ .Nothing }}"}, *ONLY, "--release", "4.22")
    assert found == ["error unloadable[skipped-template] -"]


def test_a_template_beyond_our_subset():
    found = in_component({OWN: "a: {{ upper .ReleaseImage }}"}, *ONLY)
    assert found == ["warning unloadable[unsupported-template] -"]


def test_a_payload_without_image_references():
    os.remove(write_payload("p", [namespace()]) / "image-references")
    assert coded("p") == ["error unloadable[missing-file] -"]


def test_a_cvos_file_that_is_not_yaml_is_not_skipped():
    assert coded(write_payload("p", {OWN: "a: ["}, "4.22"), *ONLY) == ["error unloadable[syntax] -"]


def test_an_api_version_is_a_string_with_one_slash_at_most():
    assert by_rule("unloadable", account(api="a/b/c"), account(api=1)) == [
        "error unloadable[object] -",
        "error unloadable[object] -",
    ]


def test_a_rejected_document_hides_no_later_one():
    assert by_rule("unloadable", [{"a": 1}, {"b": 1}]) == ["error unloadable[object] -", "error unloadable[object] -"]


def test_the_cvo_of_4_9_takes_a_repeat_and_an_object_with_no_name():
    assert by_rule("unloadable", [account(), account(), account(name="")], release="4.9") == []


def test_the_first_document_matters_only_to_oc_and_so_only_in_a_repository():
    bare = {key: value for key, value in account().items() if key != "apiVersion"}
    assert in_component_alone("unloadable", bare) == ["error unloadable[first-document] -"]
    assert by_rule("unloadable", bare) == []
    assert with_operands_alone("unloadable", [bare, account()]) == []
    assert in_component_alone("unloadable", {"metadata": {"name": "a"}}) == ["error unloadable[object] -"]


def test_an_operands_document_needs_a_kind_only_if_it_looks_like_an_object():
    documents = [account(), {"apiVersion": "v1"}, {"metadata": {"a": 1}}, {"apiVersion": "v1", "metadata": {"a": 1}}]
    assert with_operands_alone("unloadable", documents) == ["error unloadable[object] -"]


def test_broken_image_references_in_a_payload_stop_the_cvo():
    (found,) = findings(write_payload("p", {"0.yaml": account(), "image-references": "["}), *ONLY)
    assert "CVO rejects" in found["effect"]


def test_any_architecture_may_be_named_from_4_21():
    metadata = {
        "kind": "cincinnati-metadata-v0",
        "version": "4.21.0",
        "metadata": {"release.openshift.io/architecture": "a"},
    }
    assert coded(write_payload("p", {"0.yaml": account(), "release-metadata": metadata}, "4.21"), *ONLY) == []


def test_an_operand_whose_api_version_is_unknown():
    operand = "apiVersion: ${VERSION}\nkind: Lamp\nmetadata: {name: a}\n"
    assert with_operands([operand]) == ["note unloadable[unknown-object] -"]


def test_a_bundle_with_no_cluster_service_version():
    assert in_bundle(None, [crd()]) == ["error unloadable[no-csv] -"]
    assert in_bundle(None) == ["error unloadable[no-csv] -"]
    assert in_bundle(csv() | {"kind": "ClusterServiceVerison"}) == ["error unloadable[no-csv] -"]


@pytest.mark.parametrize("path", [CSV_FILE, "manifests/other.yaml", "metadata/annotations.yaml"])
def test_a_broken_file_of_a_bundle_is_the_only_finding(path):
    write(write_bundle("bundle", csv()), {path: "a: [\n"})
    (found,) = findings("bundle")
    assert (found["code"], found["path"], found["severity"]) == ("syntax", f"bundle/{path}", "error")
    assert "OLM" in found["effect"]


@pytest.mark.parametrize(
    "document",
    [
        {"apiVersion": "v1", "Kind": "Service", "metadata": {"name": "a"}},
        {"apiVersion": "v1", "kind": "Service", "metadata": {"labels": {"a": "b"}}},
        {"apiVersion": "v1", "kind": "Service"},
        {"apiVersion": "v1", "kind": "List", "items": [crd()]},
    ],
)
def test_an_object_of_a_bundle_that_olm_cannot_create(document):
    assert in_bundle(csv(), [document]) == ["error unloadable[object] -"]


@pytest.mark.parametrize(
    "text", ["", "# nothing\n", "packageName: lamp\n", "- a\n", "apiVersion: a/v1\nkind: Kustomization\n"]
)
def test_olm_passes_over_a_file_that_is_no_object(text):
    assert in_bundle(csv(), [text]) == []

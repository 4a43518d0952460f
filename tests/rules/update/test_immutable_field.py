"""The rule `immutable-field`."""

import pytest

from helpers import GONE, binding, crd, deployment, findings, image_references, in_component, in_update, obj, write
from payload_lint.model.manifest.annotations import CREATE_ONLY
from samples import PREVIEW, account, by_rule, in_update_alone, job, lamp, relabelled, ruled

SELECTING = {"selector": {"matchLabels": {"app": "lamp"}, "matchExpressions": [{"key": "app", "operator": "Exists"}]}}


def test_a_selector():
    found = in_update([deployment()], [deployment(spec=SELECTING)])
    assert found == ["error immutable-field[changed] lamp-operator"]


def test_a_stored_version():
    found = in_update([crd(version="v1alpha1")], [crd()])
    assert found == ["error immutable-field[stored-version] lamps.lamp.example.com"]


def test_previews_take_no_minor_update():
    found = in_update([crd(PREVIEW, version="v1alpha1"), account(PREVIEW)], [crd(PREVIEW)])
    assert found == []


def test_a_version_that_may_once_have_been_stored():
    before = crd()
    before["spec"]["versions"].append(before["spec"]["versions"][0] | {"name": "v1beta1", "storage": False})
    assert in_update([before], [crd()]) == ["warning immutable-field[former-version] lamps.lamp.example.com"]


def test_a_job_whose_image_changes_in_every_release():
    files = {"image-references": image_references(), "00.yaml": job()}
    found = in_component(files, "--previous", write("old", files), "--select", "immutable-field")
    assert found == ["error immutable-field[release-image] dust"]


def versioned(notes=None, **more):
    manifest = deployment(notes, **more)
    for labels in (manifest["spec"]["selector"]["matchLabels"], manifest["spec"]["template"]["metadata"]["labels"]):
        labels["version"] = "0.0.1-snapshot"
    return manifest


def alone(*manifests):
    return in_component(list(manifests), "--select", "immutable-field")


def test_the_version_in_a_selector_needs_no_previous_release():
    assert alone(versioned()) == ["error immutable-field[release-image] lamp-operator"]


def test_the_version_where_it_never_meets_an_older_one():
    assert alone(versioned({CREATE_ONLY: "true"})) == alone(versioned(name="lamp-0.0.1-snapshot")) == []
    assert alone(deployment(GONE), versioned()) == []
    assert alone(deployment(container={"args": ["0.0.1-snapshot"]})) == []


def test_a_job_that_is_cleaned_up():
    passing = job()
    passing["spec"]["ttlSecondsAfterFinished"] = 60
    found = in_component({"image-references": image_references(), "00.yaml": passing}, "--select", "immutable-field")
    assert found == ["warning immutable-field[release-image] dust"]


def test_a_tombstone_that_comes_first_makes_a_replacement():
    old, new, tombstone = binding(), binding(role="edit"), binding(GONE)
    assert in_update([old], [tombstone, new]) == ["warning delete-conflict[created-too] lamp"]
    assert "error immutable-field[changed] lamp" in in_update([old], [new, tombstone])


@pytest.mark.parametrize(("list_type", "count"), [("set", 0), ("atomic", 1)])
def test_the_order_of_a_frozen_list(list_type, count):
    hues = {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": list_type}
    definition = crd(
        fields={"properties": {"hues": hues | {"x-kubernetes-validations": [{"rule": "self == oldSelf"}]}}}
    )
    before, after = ([definition, obj("Lamp", "desk", spec={"hues": order})] for order in (["a", "b"], ["b", "a"]))
    assert in_update(before, after) == ["error immutable-field[changed] desk"] * count


@pytest.mark.parametrize(
    ("rule", "spec", "message"),
    [
        ("self.low == oldSelf.low", {"low": 2, "high": 2}, "changes spec.low, which breaks the rule"),
        ("self.low == oldSelf.low", {"low": 1, "high": 2}, None),
        ("self.high >= oldSelf.high", {"low": 1, "high": 0}, "changes spec.high, which breaks the rule"),
        ("self == oldSelf", {"low": 2, "high": 1}, "changes spec, which breaks the rule"),
    ],
)
def test_a_transition_rule(rule, spec, message):
    in_update([ruled(rule), lamp(spec={"low": 1, "high": 1})], [ruled(rule), lamp(spec=spec)])
    found = findings("new", "--previous", "old", "--select", "immutable-field")
    assert [message in one["message"] for one in found] == ([True] if message else [])


def test_a_crds_own_rule_makes_a_field_immutable_without_any_previous_release():
    fields = {"version": {"type": "string", "maxLength": 30, "x-kubernetes-validations": [{"rule": "self == oldSelf"}]}}
    assert alone(crd(None, {"properties": fields}), lamp(spec={"version": "0.0.1-snapshot"})) == [
        "error immutable-field[release-image] desk"
    ]


def test_a_built_payload_has_no_placeholders_to_fill():
    assert by_rule("immutable-field", versioned()) == []


def test_a_config_map_is_frozen_only_if_it_says_so():
    def holding(value, **more):
        return [obj("ConfigMap", "a", data={"a": value}, **more)]

    assert in_update_alone("immutable-field", holding("1"), holding("2")) == []


def test_a_config_map_that_says_so_is_frozen():
    def holding(value):
        return [obj("ConfigMap", "a", data={"a": value}, immutable=True)]

    assert in_update_alone("immutable-field", holding("1"), holding("2")) == ["error immutable-field[changed] a"]


def test_the_order_of_a_frozen_list_counts_unless_it_is_a_set():
    def selecting(*keys):
        terms = [{"key": key, "operator": "DoesNotExist"} for key in keys]
        return [deployment(spec={"selector": {"matchLabels": {"app": "lamp"}, "matchExpressions": terms}})]

    assert in_update_alone("immutable-field", selecting("a", "b"), selecting("b", "a")) == [
        "error immutable-field[changed] lamp-operator"
    ]


def test_only_a_job_is_cleaned_up():
    assert in_update_alone(
        "immutable-field", [deployment(spec={"ttlSecondsAfterFinished": 1})], [relabelled(deployment(), app="other")]
    ) == ["error immutable-field[changed] lamp-operator"]

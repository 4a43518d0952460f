"""The rule `incompatible-crd`."""

import json

import pytest

from helpers import CREATE_ONLY, FEATURE_SET, crd, findings, in_update, write_payload
from samples import PREVIEW

NAME = "lamps.lamp.example.com"
BREAKING, TIGHTENED = f"warning incompatible-crd[breaking] {NAME}", f"note incompatible-crd[tightened] {NAME}"
TEXT = {"type": "string"}


def having(notes=None, version="v1", required=(), **fields):
    return crd(notes, {"properties": fields, "required": list(required)}, version)


def renamed(manifest, old, new):
    return json.loads(json.dumps(manifest).replace(old, new))


def judged(before, after, *flags, release="4.20", previous="4.19"):
    old = write_payload("old", before, previous)
    found = findings(write_payload("new", after, release), "--previous", old, *flags)
    return [finding for finding in found if finding["rule"] == "incompatible-crd"]


def test_one_finding_for_each_level():
    before, after = having(hue=TEXT, shade=TEXT, name=TEXT), having(name=TEXT | {"maxLength": 3})
    assert in_update([before], [after]) == [TIGHTENED, BREAKING]
    warning, note = sorted(judged([before], [after]), key=lambda finding: finding["severity"], reverse=True)
    assert "spec.hue is removed" in warning["message"] and "spec.shade is removed" in json.dumps(warning["related"])
    assert 'spec.name has a tighter maxLength, 3; "aaaa" fitted before' in note["message"]


def test_crds_with_the_same_changes_are_one_finding():
    def with_fans(manifest):
        return [manifest, renamed(renamed(manifest, "lamps", "fans"), "Lamp", "Fan")]

    assert len(judged(with_fans(having(hue=TEXT)), with_fans(having()))) == 1
    assert len(judged([having(hue=TEXT), with_fans(having(lux=TEXT))[1]], with_fans(having()))) == 2


def test_since_reports_a_further_change_and_not_a_repair():
    released = [having(hue=TEXT, shade=TEXT, name=TEXT)]
    base = write_payload("base", [having(name=TEXT)])
    assert judged(released, [having(hue=TEXT, name=TEXT)], "--since", base) == []
    (finding,) = judged(released, [having()], "--since", base)
    assert finding["message"].endswith("spec.name is removed")


def test_an_alpha_version_gets_a_note():
    assert in_update([having(version="v1alpha1", hue=TEXT)], [having(version="v1alpha1")]) == [TIGHTENED]


@pytest.mark.parametrize(("group", "level"), [("example.com", "note"), ("openshift.io", "warning")])
def test_only_openshift_forbids_a_newly_required_field(group, level):
    before, after = (renamed(having(required=names, hue=TEXT), "example.com", group) for names in ([], ["hue"]))
    assert [finding["severity"] for finding in judged([before], [after])] == [level]


def two_versions(**second):
    manifest = having(hue=TEXT)
    versions = manifest["spec"]["versions"]
    versions.append(versions[0] | {"name": "v2", "storage": False} | second)
    return manifest


def test_a_version_that_is_no_longer_served():
    (finding,) = judged(
        [two_versions()], [two_versions(served=False, schema=having()["spec"]["versions"][0]["schema"])]
    )
    assert finding["message"] == f'in v2 of CustomResourceDefinition "{NAME}", the whole version is no longer served'


def test_a_version_that_was_not_served_or_is_new():
    empty = having()["spec"]["versions"][0]["schema"]
    assert in_update([two_versions(served=False)], [two_versions(schema=empty)]) == []
    assert in_update([having(hue=TEXT)], [two_versions(schema=empty)]) == []


def test_a_lost_subresource():
    with_status = two_versions(subresources={"status": {}})
    assert in_update([with_status], [two_versions()]) == [BREAKING]
    assert in_update([two_versions()], [with_status]) == in_update([with_status], [with_status]) == []


def test_clusters_that_never_take_the_change():
    assert in_update([having(PREVIEW, hue=TEXT)], [having(PREVIEW)]) == []
    assert in_update([having(PREVIEW, hue=TEXT)], [having(PREVIEW)], "4.20") == [BREAKING]
    assert in_update([having(hue=TEXT)], [having({CREATE_ONLY: "true"})]) == []


def listing(item, **markers):
    return {"type": "array", "items": {"type": "object", "properties": {"id": item}, "required": ["id"]}, **markers}


KEYED = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"]}
SHORT = TEXT | {"maxLength": 3}


@pytest.mark.parametrize(
    ("before", "after", "release", "effect"),
    [
        (having(hue=TEXT), having(), "4.20", "stored objects will lose the value"),
        (having(hue=TEXT | {"default": "red"}), having(hue=TEXT), "4.20", "readers will see another value"),
        (having(hue=TEXT), having(hue=SHORT), "4.17", "forgiven until that value is changed"),
        (having(hue=TEXT), having(hue=SHORT), "4.16", "and so will every edit"),
        (having(hue=TEXT), having(hue=TEXT, required=["hue"]), "4.20", "until a field beside it is edited"),
        (having(hue=listing(TEXT)), having(hue=listing(SHORT)), "4.20", "until the list is edited"),
        (
            having(hue=listing(TEXT, **KEYED)),
            having(hue=listing(SHORT, **KEYED)),
            "4.20",
            "until that value is changed",
        ),
    ],
)
def test_who_is_hurt(before, after, release, effect):
    (finding,) = judged([before], [after], release=release, previous=release)
    assert effect in finding["effect"]


def test_a_new_version_hides_no_change_to_an_old_one():
    after = having()
    after["spec"]["versions"].insert(0, after["spec"]["versions"][0] | {"name": "v2", "storage": False})
    assert [finding["code"] for finding in judged([having(hue=TEXT)], [after])] == ["breaking"]


def test_a_variant_that_surely_updates_outweighs_one_that_may():
    for notes in ((PREVIEW, {FEATURE_SET: "Default"}), ({FEATURE_SET: "Default"}, PREVIEW)):
        found = judged([having(one, hue=TEXT) for one in notes], [having(one) for one in notes], previous="4.19")
        assert [finding["evidence"] for finding in found] == ["files"]


def test_a_rule_that_refuses_an_unchanged_value_is_never_forgiven():
    growing = {"type": "integer", "x-kubernetes-validations": [{"rule": "self > oldSelf"}]}
    (found,) = judged([having(hue={"type": "integer"})], [having(hue=growing)])
    assert "forgiven" not in found["effect"]

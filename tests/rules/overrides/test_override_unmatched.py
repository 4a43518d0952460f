"""The rule `override-unmatched`."""

from helpers import NS, findings, in_payload, obj
from samples import broken, overriding

SETTINGS = [obj("ConfigMap", "settings")]


def test_a_match():
    found = in_payload(SETTINGS, "4.20", *overriding({}))
    assert found == []


def test_no_group():
    found = in_payload(SETTINGS, "4.20", *overriding({"group": None}))
    assert found == ["warning override-unmatched[incomplete] -"]


def test_a_second_entry_for_one_object():
    found = in_payload(SETTINGS, "4.20", *overriding({"unmanaged": False}, {}))
    assert found == ["warning override-unmatched[shadowed] -"]


def unmatched(manifests, *entries, release="4.20"):
    """The code and the remedy of each finding."""
    flags = ("--select", "override-unmatched", *overriding(*entries))
    in_payload(manifests, release, *flags)
    return [(finding["code"], finding["remedy"]) for finding in findings("p", *flags)]


def test_an_entry_that_manages_nothing_known_is_harmless():
    assert unmatched(SETTINGS, {"name": "other", "unmanaged": False}) == []
    assert unmatched([broken("ConfigMap", "settings")], {}) == []


def test_an_entry_in_another_namespace_matches_nothing():
    assert [code for code, _ in unmatched(SETTINGS, {"namespace": "default"})] == ["no-match"]


def test_the_object_that_was_meant():
    for entry, meant in (
        ({"kind": "configmaps"}, "ConfigMap"),
        ({"kind": "ConfigMpa"}, "ConfigMap"),
        ({"name": "setings"}, "settings"),
    ):
        assert meant in unmatched(SETTINGS, entry)[0][1]
    assert "settings" in unmatched(SETTINGS, {"name": "setings", "group": None})[0][1]


def test_two_objects_that_are_equally_near_name_neither():
    two = [obj("ConfigMap", "settings", namespace=name) for name in "ab"]
    assert unmatched(two, {}) == [("no-match", "correct or remove it")]
    assert "settings" in unmatched([*SETTINGS, two[0]], {"name": "setings"})[0][1]


def test_a_later_entry_for_a_cluster_wide_object_is_shadowed_if_it_would_unmanage_it():
    first, second = ({"kind": "Namespace", "name": NS, "namespace": name} for name in "ab")
    assert [code for code, _ in unmatched([], first, second)] == ["shadowed"]
    assert unmatched([], first, second | {"unmanaged": False}) == []
    assert [code for code, _ in unmatched([], first, first | {"unmanaged": False})] == ["shadowed"]


def test_a_repeated_entry_is_refused_from_4_15():
    for release, is_refused in (("4.14", False), ("4.15", True)):
        unmatched(SETTINGS, {}, {}, release=release)
        (found,) = findings("p", *overriding({}, {}), "--select", "override-unmatched")
        assert ("refuses" in found["effect"]) == is_refused


def test_an_override_for_a_secret_is_not_itself_secret():
    flags = overriding({"kind": "Secret", "name": "pull-secret"})
    in_payload([], "4.20", *flags)
    assert '"pull-secret"' in findings("p", *flags)[0]["message"]

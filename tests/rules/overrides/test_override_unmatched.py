"""The rule `override-unmatched`."""

from helpers import in_payload, obj
from samples import overriding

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

"""The rule `credentials-widened`."""

from helpers import in_update
from samples import credentials


def updated(before, after, previous):
    found = in_update(
        [credentials("GCPProviderSpec", permissions=before)],
        [credentials("GCPProviderSpec", permissions=after)],
        previous,
    )
    return [line for line in found if "credentials-widened" in line]


def test_more_in_a_patch_release():
    found = updated(["zones.get"], ["zones.get", "zones.list"], "4.20")
    assert found == ["warning credentials-widened[patch] lamp"]


def test_more_in_a_minor_release():
    found = updated(["zones.get"], ["zones.get", "zones.list"], "4.19")
    assert found == []


def test_what_a_wildcard_already_granted():
    found = updated(["zones.*"], ["zones.get"], "4.20")
    assert found == []

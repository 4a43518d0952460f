"""The rule `profile-mismatch`."""

from helpers import BOTH, crd, in_payload
from samples import lamp


def test_a_crd_for_standalone_clusters_only():
    found = in_payload([crd(), lamp(BOTH)])
    assert found == ["error profile-mismatch[api] desk"]


def test_a_crd_in_more_profiles_than_its_object():
    found = in_payload([crd(BOTH), lamp()])
    assert found == []

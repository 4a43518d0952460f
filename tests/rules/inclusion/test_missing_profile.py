"""The rule `missing-profile`."""

from helpers import BOTH, INCLUDE, STANDALONE, in_payload, namespace
from samples import NO_PROFILE, account


def test_excluded_on_purpose():
    found = in_payload([account({INCLUDE + STANDALONE: "false"}, namespace="nowhere")])
    assert found == []


def test_a_profile_in_another_case():
    found = in_payload([account({INCLUDE + STANDALONE: "True"})])
    assert found == ["error missing-profile[not-true] lamp"]


def test_an_excluded_provider_is_one_cause():
    found = in_payload([namespace(NO_PROFILE, "other"), account(BOTH, namespace="other")])
    assert found == ["error missing-profile[absent] other"]

"""The rule `missing-profile`."""

import pytest

from helpers import BOTH, INCLUDE, STANDALONE, findings, in_payload, namespace, obj, write_payload
from samples import NO_PROFILE, account, policy, working


def test_excluded_on_purpose():
    found = in_payload([account({INCLUDE + STANDALONE: "false"}, namespace="nowhere")])
    assert found == []


def test_a_profile_in_another_case():
    found = in_payload([account({INCLUDE + STANDALONE: "True"})])
    assert found == ["error missing-profile[not-true] lamp"]


def test_an_excluded_provider_is_one_cause():
    found = in_payload([namespace(NO_PROFILE, "other"), account(BOTH, namespace="other")])
    assert found == ["error missing-profile[absent] other"]


def test_a_credentials_request_with_no_annotations():
    found = in_payload([obj("CredentialsRequest", "lamp", NO_PROFILE)], "4.20", "--select", "inclusion")
    assert found == ["warning missing-profile[credentials-request] lamp"]


def test_it_blocks_only_if_something_needs_the_object():
    def blocks(*manifests):
        return [finding["blocks"] for finding in findings(write_payload("p", list(manifests)))]

    assert blocks(namespace(NO_PROFILE)) == ["nothing"]
    assert blocks(namespace(NO_PROFILE), account()) == ["both"]


@pytest.mark.parametrize(("deny", "blocks"), [(None, "both"), (NO_PROFILE, "nothing")])
def test_an_allowing_policy_is_missed_only_where_another_denies(deny, blocks):
    write_payload("p", working(policy("deny", deny), policy("allow", NO_PROFILE, egress=[{}])))
    assert [f["blocks"] for f in findings("p") if f["object"]["name"] == "allow"] == [blocks]

"""The rule `missing-profile`."""

import shutil

import pytest

from helpers import (
    BOTH,
    HOSTED,
    INCLUDE,
    STANDALONE,
    cli,
    deployment,
    findings,
    in_payload,
    load,
    namespace,
    obj,
    write,
    write_payload,
)
from samples import AS_LAMP, CONSOLE, NO_PROFILE, account, by_rule, chained_alone, policy, said, working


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
    assert [f["blocks"] for f in findings("p", "--select", "all") if f["rule"] == "missing-profile"][-1:] == [blocks]


def profiles_after_fix(*files):
    """The profiles that the fix gives the last manifest."""
    shutil.rmtree("m", ignore_errors=True)
    cli(write("m", files), "--release", "4.20", "--select", "missing-profile", "--fix", "--unsafe-fixes")
    return sorted(load("m", release="4.20").manifests[-1].inclusion.as_written.profiles or ())


def test_the_fix_takes_the_profiles_of_the_file_before_those_of_the_component():
    others = [account(None, name) for name in "abc"]
    assert profiles_after_fix(namespace(BOTH), others, [account(BOTH, "d"), account(NO_PROFILE)]) == [
        HOSTED,
        STANDALONE,
    ]


def test_the_fix_gives_no_profile_that_lacks_the_namespace():
    assert profiles_after_fix(namespace(), [account(BOTH, "d"), account(NO_PROFILE)]) == [STANDALONE]
    everywhere = [account(BOTH, "d", namespace="default"), account(NO_PROFILE, namespace="default")]
    assert profiles_after_fix(everywhere) == [HOSTED, STANDALONE]


def test_a_soft_need_does_not_narrow_the_fix():
    assert profiles_after_fix(
        namespace(BOTH), account(), [account(BOTH, "d"), deployment(NO_PROFILE, pod=AS_LAMP)]
    ) == [HOSTED, STANDALONE]


def test_the_fix_corrects_the_value_that_is_there():
    assert profiles_after_fix(namespace(BOTH), account(NO_PROFILE | {INCLUDE + HOSTED: "True"})) == [HOSTED]


def test_a_credentials_request_with_other_annotations_is_for_the_cvo():
    assert by_rule("missing-profile", obj("CredentialsRequest", "a", NO_PROFILE | CONSOLE)) == [
        "error missing-profile[absent] a"
    ]


def test_only_a_stopped_operator_that_it_would_cure_is_blamed_on_it():
    assert chained_alone("missing-profile", account(NO_PROFILE, "other"), binding=None) == [
        "error missing-profile[absent] other"
    ]
    assert said("missing-profile", "blocks") == ["nothing"]


def test_the_fix_takes_the_profile_that_a_twin_leaves_free():
    assert profiles_after_fix(namespace(BOTH), account(), account(NO_PROFILE)) == [HOSTED]


def test_a_misspelt_or_misplaced_profile_is_left_to_another_fix():
    assert STANDALONE not in profiles_after_fix(namespace(), account(NO_PROFILE | {INCLUDE + STANDALONE[:-1]: "true"}))
    assert profiles_after_fix(namespace(), account(NO_PROFILE, labels={INCLUDE + STANDALONE: "true"})) == []

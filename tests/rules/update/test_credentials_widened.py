"""The rule `credentials-widened`."""

from helpers import in_update
from samples import broken, credentials, in_update_alone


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


def added(before, previous="4.20"):
    new = credentials("GCPProviderSpec", permissions=["zones.get"])
    new["metadata"]["name"] = "lamp-gcp"
    return [line for line in in_update(before, [new], previous) if "credentials-widened" in line]


def test_a_new_request_in_a_patch_release():
    expected = ["warning credentials-widened[new-request] lamp-gcp"]
    assert added([]) == added([credentials("AWSProviderSpec", permissions=["zones.get"])]) == expected
    assert added([], "4.19") == []


def test_a_request_that_is_only_renamed():
    assert added([credentials("GCPProviderSpec", permissions=["zones.get"])]) == []
    assert len(added([credentials("GCPProviderSpec", permissions=["zones.list"])])) == 1


def test_a_new_request_that_asks_for_nothing_yet_is_still_new():
    assert in_update_alone("credentials-widened", [], [credentials()], "4.20") == [
        "warning credentials-widened[new-request] lamp"
    ]


def test_an_old_request_may_be_in_a_file_that_does_not_load():
    assert in_update_alone("credentials-widened", [broken("CredentialsRequest")], [credentials()], "4.20") == []

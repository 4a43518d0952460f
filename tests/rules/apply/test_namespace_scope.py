"""The rule `namespace-scope`."""

from helpers import in_payload
from samples import NO_PROFILE, account


def test_one_defect_hides_another():
    found = in_payload([account(NO_PROFILE, namespace="")])
    assert found == ["error missing-profile[absent] lamp", "error namespace-scope[missing] lamp"]

"""The rule `crd-deleted-before-dependents`."""

from helpers import GONE, binding, crd, deployment, in_payload
from samples import AS_LAMP, account, role

OPERATING = [account(), binding(role="lamp"), deployment(pod=AS_LAMP)]


def test_a_role_that_still_names_it():
    found = in_payload([role((["lamp.example.com"], ["lamps"])), *OPERATING, crd(GONE)])
    assert found == ["warning crd-deleted-before-dependents[still-named] lamps.lamp.example.com"]


def test_a_role_that_does_not():
    found = in_payload([role(([""], ["pods"])), *OPERATING, crd(GONE)])
    assert found == []

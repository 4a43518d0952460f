"""The rule `crd-deleted-before-dependents`."""

from helpers import GONE, binding, crd, deployment, in_payload, obj
from samples import AS_LAMP, account, by_rule, role

OPERATING = [account(), binding(role="lamp"), deployment(pod=AS_LAMP)]


def test_a_role_that_still_names_it():
    found = in_payload([role((["lamp.example.com"], ["lamps"])), *OPERATING, crd(GONE)])
    assert found == ["warning crd-deleted-before-dependents[still-named] lamps.lamp.example.com"]


def test_a_role_that_does_not():
    found = in_payload([role(([""], ["pods"])), *OPERATING, crd(GONE)])
    assert found == []


def test_only_its_own_kind_and_resource_count():
    assert by_rule("crd-deleted-before-dependents", crd(GONE), obj("Bulb", "a", api="lamp.example.com/v1")) == []
    assert (
        by_rule(
            "crd-deleted-before-dependents",
            crd(GONE),
            *OPERATING,
            role((["lamp.example.com"], ["bulbs"]), (["other.example.com"], ["lamps"])),
        )
        == []
    )

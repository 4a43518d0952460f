"""The rule `missing-capability`."""

from helpers import BOTH, CAPABILITY, GONE, crd, in_payload
from samples import CONSOLE, lamp


def test_ingress_is_always_on():
    found = in_payload([crd({CAPABILITY: "Ingress"}), lamp()])
    assert found == []


def test_ingress_can_be_off_when_hosted():
    found = in_payload([crd(BOTH | {CAPABILITY: "Ingress"}), lamp(BOTH)])
    assert found == ["error missing-capability[api] desk"]


def test_ingress_cannot_be_off_yet_when_hosted():
    found = in_payload([crd(BOTH | {CAPABILITY: "Ingress"}), lamp(BOTH)], "4.17")
    assert found == ["warning missing-capability[future-hosted] desk"]


def test_a_tombstone_needs_its_kind():
    found = in_payload([crd(CONSOLE), lamp(GONE)])
    assert found == ["error missing-capability[api] desk"]

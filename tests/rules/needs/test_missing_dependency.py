"""The rule `missing-dependency`."""

from helpers import GONE, crd, in_payload
from samples import account, lamp


def test_a_crd_of_another_major():
    found = in_payload([crd({"release.openshift.io/major-version": "4"}), lamp()], "5.0")
    assert found == ["error missing-dependency[api] desk"]


def test_a_tombstone_needs_no_namespace():
    found = in_payload([account(GONE, namespace="nowhere")])
    assert found == []


def test_one_absent_namespace_is_one_finding():
    found = in_payload([account(name="a", namespace="x"), account(name="b", namespace="x")])
    assert found == ["error missing-dependency[namespace] a"]

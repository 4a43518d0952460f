"""The rule `subscription-source`."""

from helpers import NS, in_payload, obj

OLM = {"api": "operators.coreos.com/v1alpha1"}
CATALOG = obj("CatalogSource", "own", **OLM)
SUBSCRIPTION = obj("Subscription", "lamp", spec={"source": "own", "sourceNamespace": NS}, **OLM)
FIRST, SECOND = (obj("OperatorGroup", name, api="operators.coreos.com/v1") for name in "ab")


def check(*manifests):
    return in_payload([*manifests, SUBSCRIPTION], "4.20", "--select", "subscription-source")


def test_its_own_catalog_and_one_group():
    found = check(CATALOG, FIRST)
    assert found == []


def test_no_catalog():
    found = check(FIRST)
    assert found == ["error subscription-source[missing-catalog] lamp"]


def test_no_group():
    found = check(CATALOG)
    assert found == ["error subscription-source[no-operator-group] lamp"]


def test_two_groups():
    found = check(CATALOG, FIRST, SECOND)
    assert found == ["error subscription-source[two-operator-groups] lamp"]

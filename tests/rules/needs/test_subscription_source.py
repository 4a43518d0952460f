"""The rule `subscription-source`."""

from helpers import NS, in_payload, namespace, obj
from samples import HOSTED_ONLY, PREVIEW, broken, by_rule, in_component_alone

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


def test_the_catalog_or_the_group_may_be_in_a_file_that_does_not_load():
    assert check(FIRST, broken("CatalogSource", "own")) == []
    assert check(CATALOG, broken("OperatorGroup", NS)) == []


def test_two_groups_that_never_meet_or_are_one():
    assert check(CATALOG, FIRST, obj("OperatorGroup", "b", HOSTED_ONLY, api="operators.coreos.com/v1")) == []
    assert check(CATALOG, FIRST, FIRST) == []


def test_a_component_that_ships_them_to_too_few_clusters_is_proof():
    catalog, group = (
        obj("CatalogSource", "own", PREVIEW, **OLM),
        obj("OperatorGroup", "a", PREVIEW, api=FIRST["apiVersion"]),
    )
    assert in_component_alone("subscription-source", namespace(), catalog, group, SUBSCRIPTION) == [
        "error subscription-source[missing-catalog] lamp",
        "error subscription-source[no-operator-group] lamp",
    ]
    assert in_component_alone("subscription-source", namespace(), SUBSCRIPTION) == [
        "warning subscription-source[missing-catalog] lamp",
        "warning subscription-source[no-operator-group] lamp",
    ]


def test_global_catalogs_could_not_be_hidden_before_4_12():
    hiding = {"olm.operatorframework.io/exclude-global-namespace-resolution": "true"}
    group = obj("OperatorGroup", "a", hiding, api=FIRST["apiVersion"])
    catalog = obj("CatalogSource", "all", namespace="openshift-marketplace", **OLM)
    subscription = SUBSCRIPTION | {"spec": {"source": "all", "sourceNamespace": "openshift-marketplace"}}
    assert by_rule("subscription-source", group, catalog, subscription, release="4.11") == []
    assert by_rule("subscription-source", group, catalog, subscription, release="4.12") == [
        "error subscription-source[invisible-catalog] lamp"
    ]

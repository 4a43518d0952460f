"""The rule `suspicious-rbac`."""

from helpers import in_payload, obj
from samples import by_rule, role


def test_a_product_of_groups():
    found = in_payload([role((["", "apps"], ["pods", "deployments"]))])
    assert found == []


def test_a_resource_of_another_group():
    found = in_payload([role(([""], ["deployments"]))])
    assert found == ["warning suspicious-rbac[wrong-group] lamp"]


def test_a_versioned_group():
    found = in_payload([role((["apps/v1"], ["deployments"]))])
    assert found == ["warning suspicious-rbac[group] lamp"]


def test_a_misspelt_verb():
    found = in_payload(
        [obj("ClusterRole", "lamp", rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": ["wacth"]}])]
    )
    assert found == ["warning suspicious-rbac[verb] lamp"]


READERS = {"rbac.authorization.k8s.io/aggregate-to-cluster-reader": "true"}


def test_a_reader_that_may_write():
    found = by_rule(
        "suspicious-rbac",
        obj(
            "ClusterRole",
            "lamp",
            labels=READERS,
            rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": ["delete"]}],
        ),
    )
    assert found == ["warning suspicious-rbac[reader-writes] lamp"]

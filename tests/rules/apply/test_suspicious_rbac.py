"""The rule `suspicious-rbac`."""

from helpers import in_payload, obj
from samples import role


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

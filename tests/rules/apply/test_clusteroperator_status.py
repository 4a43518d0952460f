"""The rule `clusteroperator-status`."""

from helpers import NS, coded, obj
from samples import STATUS, by_rule, chained


def test_no_versions():
    found = chained(status=obj("ClusterOperator", "lamp"))
    assert found == ["error clusteroperator-status[no-versions] lamp"]
    assert "note clusteroperator-status[no-related-objects] lamp" in coded("p", "--select", "clusteroperator-status")


def relating(resource):
    related = [{"group": "", "resource": resource, "name": NS}]
    return by_rule("clusteroperator-status", STATUS | {"status": STATUS["status"] | {"relatedObjects": related}})


def test_no_namespace_among_the_related_objects():
    found = relating("secrets")
    assert found == ["note clusteroperator-status[no-namespace] lamp"]


def test_a_resource_in_the_singular():
    found = relating("namespace")
    assert found == [
        "note clusteroperator-status[bad-related-object] lamp",
        "note clusteroperator-status[no-namespace] lamp",
    ]


def test_related_objects_are_not_in_the_default_run():
    found = [line for line in chained() if "clusteroperator-status" in line]
    assert found == []

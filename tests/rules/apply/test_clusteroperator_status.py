"""The rule `clusteroperator-status`."""

from helpers import NS, obj
from samples import STATUS, chained


def test_no_versions():
    found = chained(status=obj("ClusterOperator", "lamp"))
    assert found == [
        "error clusteroperator-status[no-versions] lamp",
        "note clusteroperator-status[no-related-objects] lamp",
    ]


def relating(resource):
    related = [{"group": "", "resource": resource, "name": NS}]
    return chained(status=STATUS | {"status": STATUS["status"] | {"relatedObjects": related}})


def test_no_namespace_among_the_related_objects():
    found = relating("secrets")
    assert found == ["note clusteroperator-status[no-namespace] lamp"]


def test_a_resource_in_the_singular():
    found = relating("namespace")
    assert found == [
        "note clusteroperator-status[bad-related-object] lamp",
        "note clusteroperator-status[no-namespace] lamp",
    ]

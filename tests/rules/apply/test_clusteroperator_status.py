"""The rule `clusteroperator-status`."""

from helpers import IMAGE, NS, cluster_operator, coded, image_references, in_component, obj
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


def test_each_way_to_misname_a_related_object():
    for group, resource in (("apps/v1", "deployments"), ("v1", "pods"), ("core", "pods"), ("", "Pods")):
        status = cluster_operator(version="4.20.0")
        status["status"]["relatedObjects"].append({"group": group, "resource": resource, "name": "a"})
        assert by_rule("clusteroperator-status", status) == ["note clusteroperator-status[bad-related-object] lamp"]


def test_an_image_serves_as_a_version():
    for version, count in ((IMAGE, 0), ("1.2", 1)):
        files = {"0.yaml": cluster_operator(version=version), "image-references": image_references()}
        assert len(in_component(files, "--select", "clusteroperator-status")) == count

"""The rule `workload-partitioning`."""

from helpers import deployment, in_component, namespace


def check(*manifests):
    return in_component(manifests, "--select", "workload-partitioning")


def test_a_namespace_with_a_workload():
    found = check(namespace(), deployment())
    assert found == [
        "note workload-partitioning[namespace] openshift-lamp",
        "note workload-partitioning[pod] lamp-operator",
    ]


def test_a_namespace_with_none():
    found = check(namespace(name="lamp"))
    assert found == []


def test_the_namespaces_that_must_allow_the_mark():
    assert check(namespace()) == ["note workload-partitioning[namespace] openshift-lamp"]
    assert check(namespace(name="lamp")) == []
    assert "note workload-partitioning[namespace] lamp" in check(namespace(name="lamp"), deployment(namespace="lamp"))
    assert check(namespace({"workload.openshift.io/allowed": "management"})) == []

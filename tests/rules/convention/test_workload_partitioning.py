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

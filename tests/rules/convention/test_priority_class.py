"""The rule `priority-class`."""

from helpers import deployment, in_component


def check(*manifests):
    return in_component(manifests, "--select", "priority-class")


def test_a_class_of_its_own():
    found = check(deployment(pod={"priorityClassName": "lamp-critical"}))
    assert found == ["note priority-class[absent] lamp-operator"]


def test_a_system_class():
    found = check(deployment(pod={"priorityClassName": "system-node-critical"}))
    assert found == []

"""The rule `reconcile-fight`."""

from helpers import deployment, in_payload, obj
from samples import by_rule


def test_a_fight_over_a_bundle():
    found = in_payload([obj("ConfigMap", "c", {"service.beta.openshift.io/inject-cabundle": "true"}, data={"a": "b"})])
    assert found == ["warning reconcile-fight[other-controller] c"]


def priority(**more):
    return obj("PriorityClass", "lamp", api="scheduling.k8s.io/v1", namespace="", value=5, **more)


def test_a_default_that_is_left_out():
    found = by_rule("reconcile-fight", priority())
    assert found == ["warning reconcile-fight[default] lamp"]


def test_the_default_written_out():
    found = by_rule("reconcile-fight", priority(preemptionPolicy="PreemptLowerPriority"))
    assert found == []


def test_two_ports_with_no_name():
    found = by_rule("reconcile-fight", deployment(container={"ports": [{"containerPort": 80}, {"containerPort": 81}]}))
    assert found == ["warning reconcile-fight[overwritten] lamp-operator"]

"""Which rules and sub-codes a selection stands for."""

from helpers import deployment, in_payload, obj

MANIFESTS = [deployment(), obj("ClusterRole", "odd", colour="amber")]


def test_openshift_ci_is_a_part_of_the_conventions():
    enforced = set(in_payload(MANIFESTS, "4.20", "--select", "openshift-ci"))
    assert enforced and enforced < set(in_payload(MANIFESTS, "4.20", "--select", "convention"))


def test_it_adds_to_the_defaults():
    parts = in_payload(MANIFESTS) + in_payload(MANIFESTS, "4.20", "--select", "openshift-ci")
    assert in_payload(MANIFESTS, "4.20", "--select", "default,openshift-ci") == sorted(parts)

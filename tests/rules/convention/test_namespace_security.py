"""The rule `namespace-security`."""

import pytest

from helpers import coded, deployment, namespace, write_payload
from samples import by_rule, in_component_alone, with_operands_alone

LEVEL = "pod-security.kubernetes.io/"


def labelled(labels, *more):
    space = namespace(labels={LEVEL + "enforce": "restricted"} | labels)
    return coded(write_payload("p", [space, *more]), "--select", "namespace-security")


def test_no_level():
    found = by_rule(
        "namespace-security",
    )
    assert found == ["note namespace-security[no-level] openshift-lamp"]


def test_a_level():
    found = labelled({})
    assert found == []


def test_a_run_level():
    found = labelled({"openshift.io/run-level": "1"})
    assert found == ["note namespace-security[run-level] openshift-lamp"]


def test_an_old_pin():
    found = labelled({LEVEL + "enforce-version": "v1.24"})
    assert found == ["note namespace-security[old-version] openshift-lamp"]


def test_one_mode_pinned():
    found = labelled({LEVEL + "enforce-version": "v1.33", LEVEL + "warn": "restricted"})
    assert found == ["note namespace-security[mixed-versions] openshift-lamp"]


def test_a_pod_that_is_only_baseline():
    found = labelled({}, deployment())
    assert found == ["note namespace-security[not-restricted] lamp-operator"]


def test_a_pin_may_be_two_versions_old():
    assert labelled({LEVEL + "enforce-version": "v1.31"}) == []


def test_a_level_among_the_annotations_is_left_to_misplaced_metadata():
    assert in_component_alone("namespace-security", namespace({LEVEL + "enforce": "restricted"})) == []


@pytest.mark.parametrize(("level", "count"), [("0", 1), ("${LEVEL}", 0)])
def test_the_namespace_of_an_operand(level, count):
    labels = {"openshift.io/run-level": level, "${MORE}": "a"}
    found = with_operands_alone("namespace-security", namespace(name="own", labels=labels))
    assert [line for line in found if line.endswith(" own")] == ["note namespace-security[run-level] own"] * count

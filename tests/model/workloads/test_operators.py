"""The guess at which workload reports a ClusterOperator."""

import shutil

from helpers import BOTH, cluster_operator, deployment, load, obj, write_payload
from payload_lint.model.workloads.operators import operator_guesses
from samples import AS_DEFAULT, HOSTED_ONLY, chained, operator, working

ALONE = ("--select", "operator")


def guessed(*workloads):
    (guess,) = operator_guesses(load(write_payload("p", working(operator=list(workloads))))).values()
    return [variant.name for variant in guess.variants], guess.sure


def test_a_helper_that_is_named_for_the_status_is_not_its_operator():
    assert guessed(deployment(name="lamp-webhook"), operator(name="manager")) == (["manager"], True)


def test_the_only_deployment_is_taken_without_a_sign():
    assert guessed(deployment(name="manager")) == (["manager"], True)


def test_of_two_without_a_sign_neither_is_sure():
    assert not guessed(deployment(name="one"), deployment(name="two"))[1]
    assert guessed(deployment(name="one"), deployment(name="lamp-operator")) == (["lamp-operator"], True)


def test_of_two_that_could_both_report_only_the_name_of_the_status_decides():
    assert not guessed(operator(), operator(name="other"))[1]
    assert guessed(operator(), operator(name="other", container={"args": ["lamp"]})) == (["other"], True)


def test_no_error_while_another_candidate_works():
    broken = operator(pod={"nodeSelector": {"colour": "amber"}, "serviceAccountName": "lamp", "priorityClassName": "x"})
    assert not [found for found in chained(operator=[broken, operator(name="other")]) if found.startswith("error")]


def test_a_daemonset_is_an_operator_only_if_it_can_report():
    assert chained(operator=operator() | {"kind": "DaemonSet"}, flags=ALONE) == []
    found = chained(operator=operator(pod=AS_DEFAULT) | {"kind": "DaemonSet"}, flags=ALONE)
    assert found == ["error missing-operator[absent] lamp"]


def chosen(*manifests, related=()):
    """The name of the Deployment that is taken for the operator of `lamp`, and whether that is sure."""
    status = cluster_operator(version="4.20.0")
    status["status"]["relatedObjects"] += related
    guesses = operator_guesses(load(write_payload("p", [*manifests, status])))
    (guess,) = (guess for status, guess in guesses.items() if status.name == "lamp")
    shutil.rmtree("p")
    return [variant.name for variant in guess.variants], guess.sure


def test_related_objects_break_a_tie():
    short, long = deployment(name="a", namespace="one"), deployment(name="bb", namespace="two")
    assert chosen(short, long) == (["a"], False)
    assert chosen(short, long, related=[{"resource": "deployments", "name": "bb"}]) == (["bb"], True)
    assert chosen(short, long, related=[{"resource": "namespaces", "name": "two"}]) == (["bb"], False)


def test_among_the_operators_of_several_cluster_operators_only_a_sign_counts():
    sibling = obj("ClusterOperator", "bulb")
    told = deployment(name="a", container={"args": ["--name=bulb"]})
    assert chosen(sibling, told) == ([], False)
    assert chosen(sibling, told, deployment(name="lamp-manager")) == (["lamp-manager"], True)
    assert chosen(sibling, told, deployment(name="b"), related=[{"resource": "deployments", "name": "b"}]) == (
        ["b"],
        True,
    )
    assert chosen(sibling, deployment(name="a")) == (["a"], True)


def test_only_the_right_version_shows_an_operator():
    assert chosen(operator(name="a", version="1.0"), operator(name="bb")) == (["bb"], False)


def test_a_deployment_in_both_profiles_is_not_joined_by_a_hosted_rival():
    assert chosen(deployment(BOTH, name="lamp-operator"), deployment(HOSTED_ONLY, name="lamp-a-operator"))[0] == [
        "lamp-operator"
    ]

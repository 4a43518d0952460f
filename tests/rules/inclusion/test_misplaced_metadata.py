"""The rule `misplaced-metadata`."""

from helpers import STANDALONE, deployment, in_payload, namespace, obj
from samples import account, by_rule, relabelled, with_operands_alone


def test_a_typo_in_a_key():
    found = in_payload([account({"release.openshift.io/create-onyl": "true"})])
    assert found == ["warning misplaced-metadata[misspelt] lamp"]


def test_another_prefix():
    found = in_payload([account({"config.openshift.io/feature-set": "Default"})])
    assert found == ["warning misplaced-metadata[misspelt] lamp"]


def test_a_key_that_the_cvo_does_not_know():
    found = in_payload([account({"release.openshift.io/keep": "true"})])
    assert found == ["warning misplaced-metadata[unknown-key] lamp"]


def test_an_exclude_identifier_that_no_cluster_has():
    found = in_payload([account({"exclude.release.openshift.io/cellar": "true"})])
    assert found == ["warning misplaced-metadata[unknown-exclude] lamp"]


def test_a_known_name_under_the_prefix_of_another_project():
    assert by_rule("misplaced-metadata", account({"lamp.example.com/create-only": "true"})) == []


def test_the_cvos_keys_mean_nothing_on_an_operand_however_they_are_spelt():
    typo = {"includ.release.openshift.io/" + STANDALONE: "true", "openshift.io/cluster-monitoring": "true"}
    assert with_operands_alone("misplaced-metadata", namespace(typo, "own")) == [
        "warning misplaced-metadata[misplaced] own"
    ]


def test_only_an_operator_takes_a_key_off_with_a_trailing_dash():
    dashed = {"openshift.io/run-level-": "", "openshift.io/cluster-monitorin": "true"}
    assert len(with_operands_alone("misplaced-metadata", namespace(name="own", labels=dashed))) == 1
    assert by_rule("misplaced-metadata", namespace(name="own", labels={"openshift.io/run-level-": ""})) == [
        "warning misplaced-metadata[misspelt] own"
    ]


def test_a_pods_keys_are_judged_only_on_what_has_a_pod_template():
    scc = {"openshift.io/required-scc": "own"}
    assert by_rule("misplaced-metadata", account(scc), obj("Pod", "a", scc)) == []


def test_a_namesake_under_another_prefix_must_be_a_compound_name():
    assert (
        by_rule("misplaced-metadata", account({"lamp.openshift.io/name": "a", "lamp.openshift.io/some-thing": "a"}))
        == []
    )


def test_a_label_that_counts_only_on_a_pod():
    labels = {"hypershift.openshift.io/need-management-kas-access": "true"}
    assert with_operands_alone("misplaced-metadata", deployment(labels=labels)) == [
        "warning misplaced-metadata[misplaced] lamp-operator"
    ]
    assert with_operands_alone("misplaced-metadata", relabelled(deployment(labels=labels), **labels)) == []

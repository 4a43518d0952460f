"""The rule `hosted-exclusion`."""

from helpers import BOTH, coded, deployment, write_payload
from samples import account, by_rule

EXCLUDED = {"exclude.release.openshift.io/internal-openshift-hosted": "true"}
MARKET = deployment(BOTH, name="marketplace-operator", namespace="openshift-marketplace")


def test_the_annotation_beside_the_hosted_profile():
    found = by_rule("hosted-exclusion", account(BOTH | EXCLUDED))
    assert found == ["warning hosted-exclusion[exclude-annotation] lamp"]


def test_the_annotation_without_the_profile():
    found = by_rule("hosted-exclusion", account(EXCLUDED))
    assert found == []


def test_an_operator_in_a_file_that_hypershift_does_not_know():
    found = by_rule("hosted-exclusion", MARKET)
    assert found == ["warning hosted-exclusion[renamed-file] marketplace-operator"]


def test_the_file_that_it_removes():
    found = coded(
        write_payload("p", {"0000_50_operator-marketplace_09_operator.yaml": MARKET}), "--select", "hosted-exclusion"
    )
    assert found == []

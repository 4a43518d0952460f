"""The rule `hosted-exclusion`."""

from helpers import BOTH, coded, deployment, write_payload
from samples import PREVIEW, account, by_rule

EXCLUDED = {"exclude.release.openshift.io/internal-openshift-hosted": "true"}
MARKET = deployment(BOTH, name="marketplace-operator", namespace="openshift-marketplace")


def test_the_annotation_beside_the_hosted_profile():
    found = by_rule("hosted-exclusion", account(BOTH | EXCLUDED))
    assert found == ["note hosted-exclusion[exclude-annotation] lamp"]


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


KEPT_OUT = "0000_50_olm_02-services.yaml"


def moved(old_name, old_notes=BOTH):
    old = write_payload("old", {old_name: account(old_notes)}, "4.19")
    return coded(write_payload("p", [account(BOTH)]), "--previous", old, "--select", "hosted-exclusion")


def test_an_object_that_leaves_a_file_which_hypershift_removes():
    assert moved(KEPT_OUT) == ["warning hosted-exclusion[renamed-file] lamp"]


def test_an_object_that_leaves_any_other_file():
    assert moved("0000_50_olm_other.yaml") == []


def test_an_object_that_left_such_a_file_for_other_clusters():
    assert moved(KEPT_OUT, BOTH | PREVIEW) == []


def test_only_the_deployment_of_that_name_is_kept_out():
    assert by_rule("hosted-exclusion", account(BOTH, "marketplace-operator", namespace="openshift-marketplace")) == []


def test_an_exclusion_with_no_effect_hides_no_other():
    assert by_rule("hosted-exclusion", account(EXCLUDED, "first"), account(EXCLUDED | BOTH)) == [
        "note hosted-exclusion[exclude-annotation] lamp"
    ]

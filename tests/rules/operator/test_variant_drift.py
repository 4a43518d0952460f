"""The rule `variant-drift`."""

from helpers import BOTH, INCLUDE, deployment, in_payload
from samples import HOSTED_ONLY, NO_PROFILE, PREVIEW, by_rule

COLOUR = {"env": [{"name": "COLOUR", "value": "amber"}]}


def test_a_copy_that_lacks_a_variable():
    found = in_payload([deployment(container=COLOUR), deployment(HOSTED_ONLY)])
    assert found == ["warning variant-drift[behind] lamp-operator"]


def test_a_copy_that_has_more():
    found = in_payload([deployment(), deployment(HOSTED_ONLY, container=COLOUR)])
    assert found == []


def test_a_copy_with_another_value():
    found = in_payload(
        [deployment(container={"args": ["--a=1"]}), deployment(HOSTED_ONLY, container={"args": ["--a=2"]})]
    )
    assert found == []


def test_only_a_copy_that_hosted_clusters_alone_get_is_compared():
    assert by_rule("variant-drift", deployment(container=COLOUR), deployment(BOTH | PREVIEW)) == []
    assert (
        by_rule(
            "variant-drift",
            deployment(container=COLOUR),
            deployment(NO_PROFILE | {INCLUDE + "single-node-developer": "true"}),
        )
        == []
    )

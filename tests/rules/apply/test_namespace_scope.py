"""The rule `namespace-scope`."""

from helpers import in_payload, namespace, obj
from samples import NO_PROFILE, account, by_rule, in_component_alone, lamp, said


def test_one_defect_hides_another():
    found = in_payload([account(NO_PROFILE, namespace="")])
    assert found == ["error missing-profile[absent] lamp", "error namespace-scope[missing] lamp"]


def test_a_stray_namespace_has_no_effect_that_anyone_sees():
    assert in_payload([obj("ClusterRole", "lamp", namespace="default")]) == ["note namespace-scope[stray] lamp"]


def test_an_unknown_kind_hides_no_other():
    assert by_rule("namespace-scope", lamp(), account(namespace="")) == ["error namespace-scope[missing] lamp"]


def test_a_namespace_that_is_no_string_is_not_overwritten():
    assert in_component_alone("namespace-scope", namespace(), account(namespace=["a"])) == [
        "error namespace-scope[missing] lamp"
    ]
    assert said("namespace-scope", "fix", "manifests") == [None]

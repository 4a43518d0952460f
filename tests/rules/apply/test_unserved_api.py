"""The rule `unserved-api`."""

from helpers import crd, findings, in_payload, obj, write
from samples import account, by_rule, in_component_alone, lamp, said


def test_a_version_that_the_crd_lacks():
    found = in_payload([crd(version="v2"), lamp()])
    assert found == ["error unserved-api[crd-version] desk"]


def test_a_versions_last_release():
    found = in_payload([obj("PodDisruptionBudget", "b", api="policy/v1beta1")], "4.11")
    assert found == ["note unserved-api[removed-next] b"]


def test_a_version_older_than_our_tables():
    found = in_payload([obj("PodDisruptionBudget", "b", api="policy/v1beta1")], "4.9")
    assert found == []


def test_a_version_that_is_not_yet_there():
    found = in_payload([obj("FlowSchema", "f", namespace="", api="flowcontrol.apiserver.k8s.io/v1")], "4.15")
    assert found == ["error unserved-api[unknown] f"]


def test_a_core_kind_with_no_version():
    found = in_payload([{k: v for k, v in account().items() if k != "apiVersion"}])
    assert found == ["warning unserved-api[core-without-version] lamp"]


def test_a_custom_kind_with_no_version():
    found = in_payload([{k: v for k, v in lamp().items() if k != "apiVersion"}])
    assert found == ["error unserved-api[no-api-version] desk"]


def test_a_misspelt_kind_is_not_taken_for_a_newer_one():
    found = findings(write("m", [obj("ConfigMpa", "a", namespace="default")]), "--select", "unserved-api")
    assert [finding["evidence"] for finding in found] == ["files"]


def test_only_a_plausible_version_of_a_plausible_kind_may_be_newer_than_our_facts():
    for api, kind, level in (
        ("apps/v2", "Deployment", "warning"),
        ("apps/v1", "Gadget", "warning"),
        ("apps/v1", "Job", "error"),
        ("apps/next", "Gadget", "error"),
    ):
        assert in_component_alone("unserved-api", obj(kind, "a", api=api), release="5.0") == [
            f"{level} unserved-api[unknown] a"
        ]


def test_the_remedy_names_the_stable_version_of_the_same_group():
    for api, kind, meant in (
        ("events.k8s.io/v9", "Event", "events.k8s.io/v1"),
        ("v1", "Job", "batch/v1"),
        ("resource.k8s.io/v9", "DeviceClass", "resource.k8s.io/v1"),
    ):
        assert by_rule("unserved-api", obj(kind, "a", api=api), release="4.21")
        assert said("unserved-api", "remedy") == [f"write {meant}"]


def test_an_aggregated_kind_has_its_one_version():
    assert by_rule("unserved-api", obj("Route", "a", api="route.openshift.io/v2")) == ["error unserved-api[unknown] a"]


def test_the_versions_that_a_crd_serves_are_named():
    assert by_rule("unserved-api", crd(), lamp(api="lamp.example.com/v2")) == ["error unserved-api[crd-version] desk"]
    assert said("unserved-api", "related")[0][0]["message"] == "the CRD serves v1"

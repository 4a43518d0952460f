"""The rule `unserved-api`."""

from helpers import crd, in_payload, obj
from samples import account, lamp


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

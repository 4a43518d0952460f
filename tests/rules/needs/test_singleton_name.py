"""The rule `singleton-name`."""

import pytest

from helpers import obj
from samples import by_rule, ruled, with_operands_alone


def storage(name, api="operator.openshift.io/v1"):
    return obj("Storage", name, api=api, namespace="")


def test_another_name_than_cluster():
    assert by_rule("singleton-name", storage("default")) == ["warning singleton-name[not-cluster] default"]
    assert by_rule("singleton-name", storage("cluster")) == []


def test_a_kind_of_the_same_name_in_another_group():
    assert by_rule("singleton-name", storage("default", "lamp.example.com/v1")) == []


def test_a_name_that_the_crd_refuses_is_left_to_invalid_field():
    definition = ruled()
    names = {"kind": "Storage", "plural": "storages"}
    definition["spec"] |= {"group": "operator.openshift.io", "names": names}
    schema = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    schema["x-kubernetes-validations"] = [{"rule": "self.metadata.name != 'main'"}]
    assert by_rule("singleton-name", definition, storage("main")) == []
    assert len(by_rule("singleton-name", definition, storage("main"), storage("other") | {"stray": 1})) == 1


@pytest.mark.parametrize(("name", "count"), [("default", 1), ("${NAME}", 0), ("", 0)])
def test_the_name_of_an_operand(name, count):
    storage = obj("Storage", name, namespace="", api="operator.openshift.io/v1")
    assert len(with_operands_alone("singleton-name", storage)) == count

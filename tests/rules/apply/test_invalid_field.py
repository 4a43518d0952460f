"""The rule `invalid-field`."""

import pytest

from helpers import crd, deployment, findings, in_payload, obj, write_payload
from refused import REFUSED
from samples import by_rule, lamp


def test_the_generic_path_does_not_panic():
    found = in_payload([obj("Secret", "s", type="Opaque", data={"a": "not base64"})])
    assert found == ["error invalid-field[type] s"]


def test_an_re2_pattern():
    found = in_payload(
        [crd(fields={"properties": {"a": {"type": "string", "pattern": r"^\pL+\z"}}}), lamp(spec={"a": "1"})]
    )
    assert found == ["error invalid-field[value] desk"]


def test_a_default_meets_required():
    found = in_payload(
        [crd(fields={"required": ["a"], "properties": {"a": {"type": "string", "default": "x"}}}), lamp(spec={})]
    )
    assert found == ["warning reconcile-fight[default] desk"]


def test_a_crds_own_pattern():
    found = in_payload([crd(fields={"properties": {"a": {"type": "string", "pattern": "(?!x)"}}})])
    assert found == ["error invalid-field[server-check] lamps.lamp.example.com"]


def test_a_required_field():
    found = in_payload([crd(fields={"required": ["a"], "properties": {"a": {"type": "string"}}}), lamp(spec={})])
    assert found == ["error invalid-field[missing] desk"]


@pytest.mark.parametrize("words", REFUSED)
def test_what_the_server_refuses(words):
    (finding,) = findings(write_payload("p", [REFUSED[words]], "4.21"), "--select", "invalid-field")
    assert words in finding["message"] and finding["severity"] == "error"


HOST_PORTS = {"ports": [{"containerPort": 80, "hostPort": 80}, {"containerPort": 81, "hostPort": 81}]}


def test_valid_alone_and_refused_once_merged():
    found = by_rule("invalid-field", deployment(container=HOST_PORTS))
    assert found == ["error invalid-field[merged] lamp-operator"]

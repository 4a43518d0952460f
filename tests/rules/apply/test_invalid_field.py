"""The rule `invalid-field`."""

from helpers import crd, in_payload, obj
from samples import lamp


def test_the_generic_path_does_not_panic():
    found = in_payload([obj("Secret", "s", data={"a": "not base64"})])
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
    assert found == []


def test_a_crds_own_pattern():
    found = in_payload([crd(fields={"properties": {"a": {"type": "string", "pattern": "(?!x)"}}})])
    assert found == ["error invalid-field[server-check] lamps.lamp.example.com"]


def test_a_required_field():
    found = in_payload([crd(fields={"required": ["a"], "properties": {"a": {"type": "string"}}}), lamp(spec={})])
    assert found == ["error invalid-field[missing] desk"]

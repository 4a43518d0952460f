"""The rule `contradictory-schema`."""

from helpers import crd
from samples import by_rule


def test_a_number_or_string_with_a_type():
    found = by_rule(
        "contradictory-schema",
        crd(
            fields={"properties": {"size": {"type": "string", "x-kubernetes-int-or-string": True, "description": "x"}}}
        ),
    )
    assert found == ["warning contradictory-schema[int-or-string] lamps.lamp.example.com"]


def test_a_required_field_that_is_pruned():
    found = by_rule(
        "contradictory-schema", crd(fields={"required": ["colour"], "properties": {"color": {"type": "string"}}})
    )
    assert found == ["warning contradictory-schema[required] lamps.lamp.example.com"]


def test_a_required_field_that_is_preserved():
    found = by_rule(
        "contradictory-schema", crd(fields={"required": ["colour"], "x-kubernetes-preserve-unknown-fields": True})
    )
    assert found == []


def test_a_boolean_in_an_enum_of_strings():
    found = by_rule(
        "contradictory-schema",
        crd(fields={"properties": {"mode": {"type": "string", "description": "x", "enum": ["Dim", False]}}}),
    )
    assert found == ["warning contradictory-schema[enum] lamps.lamp.example.com"]


def test_crossed_bounds():
    found = by_rule(
        "contradictory-schema", crd(fields={"properties": {"watts": {"type": "integer", "minimum": 9, "maximum": 1}}})
    )
    assert found == ["warning contradictory-schema[bounds] lamps.lamp.example.com"]


def test_equal_bounds():
    found = by_rule(
        "contradictory-schema", crd(fields={"properties": {"watts": {"type": "integer", "minimum": 1, "maximum": 1}}})
    )
    assert found == []

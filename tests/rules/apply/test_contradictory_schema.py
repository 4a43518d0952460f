"""The rule `contradictory-schema`."""

import json

from helpers import crd, findings, write_payload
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


def test_a_faulty_part_that_is_shared_is_reported_wherever_it_stands():
    part = "{type: object, required: [colour], properties: {size: {type: string}}, minimum: low}"
    text = json.dumps(crd(fields={"properties": {"first": "FIRST", "second": "SECOND"}}))
    text = text.replace('"FIRST"', f"&part {part}").replace('"SECOND"', "*part")
    faults = []
    for variant in (text, text.replace("*part", part)):
        found = findings(write_payload("p", {"0000_50_lamp_crd.yaml": f"---\n{variant}\n"}), "--select", "apply")
        faults.append(sorted((finding["rule"], finding["message"]) for finding in found))
    assert faults[0] == faults[1] and len(faults[0]) == 4

"""The rule `contradictory-schema`."""

import json

import pytest

from helpers import crd, findings, write, write_payload
from samples import by_rule, ruled, said


def test_a_number_or_string_may_also_have_a_type():
    size = {"type": "string", "x-kubernetes-int-or-string": True, "enum": [1, "all"]}
    assert by_rule("contradictory-schema", crd(fields={"properties": {"size": size}})) == []


def test_the_retired_sub_code_is_still_a_name():
    write(".", {".payload-lint.yaml": "ignore:\n- {rule: 'contradictory-schema[int-or-string]', reason: Both fit.}\n"})
    assert by_rule("contradictory-schema", crd()) == []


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


@pytest.mark.parametrize(
    ("spec", "levels"),
    [
        ({"properties": {"size": {"type": "integer"}, "ready": {"type": "integer"}}}, []),
        ({"x-kubernetes-preserve-unknown-fields": True}, []),
        ({"properties": {"size": {"type": "integer"}}}, ["warning"]),
        ({}, ["note", "note"]),
    ],
)
def test_a_path_of_the_scale_subresource(spec, levels):
    manifest = crd(fields=spec)
    paths = {"specReplicasPath": ".spec.size", "statusReplicasPath": ".spec.ready"}
    manifest["spec"]["versions"][0]["subresources"] = {"scale": paths}
    expected = [f"{level} contradictory-schema[scale] lamps.lamp.example.com" for level in levels]
    assert by_rule("contradictory-schema", manifest) == expected


@pytest.mark.parametrize(
    ("path", "is_empty"),
    [(".spec.low", False), (".metadata.creationTimestamp", False), (".spec.low[?(@.a)].b", False), (".spec.lwo", True)],
)
def test_a_printer_column(path, is_empty):
    manifest = ruled()
    manifest["spec"]["versions"][0]["additionalPrinterColumns"] = [{"name": "A", "type": "string", "jsonPath": path}]
    expected = ["warning contradictory-schema[column] lamps.lamp.example.com"] * is_empty
    assert by_rule("contradictory-schema", manifest) == expected


def with_field(**schema):
    return by_rule("contradictory-schema", crd(None, {"properties": {"size": schema}}))


def test_schemas_that_only_look_contradictory():
    assert with_field(**{"x-kubernetes-int-or-string": True}) == []
    assert with_field(type="integer", enum=[1, 2]) == []
    assert with_field(type="object", required=["kind"], properties={"a": {"type": "string"}}) == []


def test_bounds_of_two_types_and_the_field_is_named():
    assert with_field(type="number", minimum=2, maximum=1.5) == [
        "warning contradictory-schema[bounds] lamps.lamp.example.com"
    ]
    assert (
        "size has"
        in said(
            "contradictory-schema",
        )[0]
    )


@pytest.mark.parametrize(
    ("name", "more", "count"),
    [
        ("extra", {}, 1),
        ("extra", {"description": "Choosing it is all that counts."}, 0),
        ("extra", {"x-kubernetes-preserve-unknown-fields": True}, 0),
        ("metadata", {}, 0),
    ],
)
def test_an_object_with_no_fields(name, more, count):
    found = by_rule("contradictory-schema", crd(None, {"properties": {name: {"type": "object"} | more}}))
    assert found == ["warning contradictory-schema[empty-object] lamps.lamp.example.com"] * count


@pytest.mark.parametrize(
    ("second", "levels"),
    [
        ({}, ["warning"]),
        ({"name": "v2alpha1"}, ["note"]),
        ({"name": "v2alpha1", "storage": True}, ["warning"]),
        ({"served": False}, []),
        ({"subresources": {"status": {}}}, []),
        ({"schema": {"openAPIV3Schema": {"type": "object"}}}, []),
    ],
)
def test_only_some_versions_have_the_status_subresource(second, levels):
    manifest = crd()
    (first,) = manifest["spec"]["versions"]
    first["schema"]["openAPIV3Schema"]["properties"]["status"] = {"type": "object"}
    manifest["spec"]["versions"] = [
        first | {"subresources": {"status": {}}},
        first | {"name": "v2", "storage": False} | second,
    ]
    found = by_rule("contradictory-schema", manifest)
    assert found == [f"{level} contradictory-schema[status] lamps.lamp.example.com" for level in levels]

"""Custom resources and built-in kinds against their schemas."""

import gzip
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest
from jsonschema import Draft4Validator

from helpers import crd, deployment
from mutations import mutate
from payload_lint.model.schema.built_in import BuiltInValidator
from payload_lint.model.schema.custom import custom_faults
from payload_lint.model.schema.keywords import prunes
from payload_lint.model.schema.stored_values import with_defaults
from payload_lint.release.kubernetes import TABLES, table_for
from payload_lint.util.quantities import amount_of

SCHEMA = {
    "type": "object",
    "required": ["mode"],
    "properties": {
        "mode": {"type": "string", "enum": ["on", "off"]},
        "name": {"type": "string", "pattern": "^[a-z]+$", "minLength": 2, "maxLength": 9},
        "watts": {"type": "integer", "minimum": 1, "maximum": 100, "multipleOf": 5},
        "ratio": {"type": "number", "minimum": 0, "exclusiveMinimum": True},
        "lit": {"type": "boolean"},
        "tags": {"type": "object", "maxProperties": 2, "additionalProperties": {"type": "string"}},
        "bulbs": {
            "type": "array",
            "minItems": 1,
            "items": {
                "type": "object",
                "oneOf": [{"required": ["a"]}, {"required": ["b"]}],
                "properties": {"a": {"type": "integer"}},
            },
        },
    },
}
VALID = {"mode": "on", "name": "desk", "watts": 40, "ratio": 0.5, "lit": True, "tags": {"a": "b"}, "bulbs": [{"a": 1}]}


def pruned(value):
    """As the API server drops nulls before it validates."""
    if isinstance(value, dict):
        return {key: pruned(item) for key, item in value.items() if item is not None}
    return [pruned(item) for item in value] if isinstance(value, list) else value


def test_custom_schemas():
    rng, verdicts = random.Random(1), set()
    for _ in range(1500):
        value = pruned(mutate(VALID, rng))
        ours = [d for d in custom_faults(value, SCHEMA) if d.kind != "unknown"]
        assert (not ours) == Draft4Validator(SCHEMA).is_valid(value), value
        verdicts.add(not ours)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("sample", "name"), [(deployment(), "apps.v1.Deployment"), (crd(), "apiextensions.v1.CustomResourceDefinition")]
)
def test_built_in_types(sample, name):
    rng, table = random.Random(2), table_for("1.34")
    definitions = json.loads(gzip.decompress(Path(TABLES, "1.34.json.gz").read_bytes()))["$defs"]
    reference = Draft4Validator({"$ref": f"#/$defs/{name}", "$defs": definitions})
    for _ in range(400):
        value = mutate(sample, rng)
        theirs = {
            tuple(e.absolute_path)
            for e in reference.iter_errors(value)
            if e.validator == "type" and e.instance is not None
        }
        ours = {
            d.path
            for d in BuiltInValidator().faults(value, table.schema(name))
            if d.kind == "type" and "32-bit" not in d.message
        }
        assert ours == theirs, value


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("10m", Fraction(1, 100)),
        ("2Ki", 2048),
        ("1.5", 1.5),
        ("3e2", 300),
        ("1E", 1e18),
        ("5MB", None),
        ("Mi", None),
        (0.5, 0.5),
        (True, None),
        (None, None),
        ("1e9999", None),
    ],
)
def test_quantities(text, amount):
    assert amount_of(text) == amount


def faults(value, schema, go_types=False):
    validate = BuiltInValidator().faults if go_types else custom_faults
    return [(kind, *path) for kind, path, _ in validate(value, schema)]


def test_an_enum_tells_a_number_from_a_boolean_and_one_word_from_another():
    assert faults(1, {"enum": [True]}) == [("value",)]
    assert faults("b", {"enum": ["a"]}) == [("value",)]


def test_a_null_item_is_taken_where_the_schema_allows_for_one():
    for items in ({"type": "string", "nullable": True}, {"type": "string", "default": "a"}, {"minLength": 1}):
        assert faults([None], {"items": items}) == []
    assert faults([None], {"items": {"type": "string"}}) == [("type", 0)]


def test_a_required_field_may_be_null_only_if_it_is_nullable_and_there():
    nullable = {"required": ["a"], "properties": {"a": {"type": "string", "nullable": True}}}
    assert faults({"a": None}, nullable) == []
    assert faults({}, nullable) == [("missing", "a")]
    assert faults({"a": None}, nullable | {"properties": {"a": {"type": "string"}}}) == [("missing", "a")]
    assert faults({}, {"required": ["a"]}) == [("missing", "a")]


def test_go_sends_no_zero_value_and_decodes_base64_strictly():
    assert faults("", {"type": "string", "enum": ["a"]}, go_types=True) == []
    assert faults("b", {"type": "string", "enum": ["a"]}, go_types=True) == [("value",)]
    for text in ("YQ", "Y!=="):
        assert faults(text, {"type": "string", "format": "byte"}, go_types=True) == [("type",)]


def test_an_int_or_string_still_has_its_bounds():
    assert faults(0, {"x-kubernetes-int-or-string": True, "minimum": 1}) == [("value",)]
    assert faults(0, {"anyOf": [{"minimum": 1}]}) == [("value",)]


def test_a_text_that_matches_is_judged_on_its_other_keywords():
    assert custom_faults("ab", {"pattern": "a", "maxLength": 1})[0].message.endswith("maxLength: 1")


def test_a_malformed_schema_judges_nothing():
    assert faults("a", {"type": [{}, "text"]}) == []
    assert faults([1, 1], {"x-kubernetes-list-type": "map"}) == []
    assert faults([{}, {}], {"x-kubernetes-list-map-keys": ["a"]}) == []
    assert faults(1, {"format": "date"}) == []
    assert faults(1, {"multipleOf": 0, "minimum": "2", "enum": [], "anyOf": [3], "not": [], "required": 1}) == []


def test_a_reference_is_never_followed():
    elsewhere = {"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/absent"}
    assert faults({"a": 1}, {"properties": {"a": elsewhere}, "allOf": [elsewhere]}) == []


def test_a_default_counts_in_a_choice_and_its_own_fault_is_not_the_resources():
    schema = {"properties": {"a": {"type": "integer", "default": "x"}}, "oneOf": [{"required": ["a"]}]}
    assert faults({}, schema) == faults({"a": None}, schema) == []
    assert faults({"a": "x"}, schema) == [("type", "a")]


def test_only_an_embedded_resource_keeps_its_envelope():
    embedded = {"properties": {}, "x-kubernetes-embedded-resource": True}
    assert [prunes(embedded, "kind"), prunes(embedded, "other"), prunes({"properties": {}}, "kind")] == [
        False,
        True,
        True,
    ]


def test_what_the_server_stores_of_a_custom_resource():
    fields = {"gone": {"type": "string"}, "kept": {"nullable": True}, "set": {"default": 1}, "odd": 1}
    fields["metadata"] = {"properties": {"name": {}}}
    value = {"gone": None, "kept": None, "set": 2, "metadata": {"name": "a", "stray": 1}}
    assert with_defaults(value, {"properties": fields}) == {"kept": None, "set": 2, "metadata": {"name": "a"}}

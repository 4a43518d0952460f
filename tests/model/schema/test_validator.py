"""The quick first pass agrees with jsonschema on whole documents."""

import random

import pytest
from jsonschema import Draft4Validator

from helpers import crd, deployment
from mutations import mutate
from payload_lint.model.schema.keywords import quantity
from payload_lint.model.schema.validator import Validator
from payload_lint.release.kubernetes import table_for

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
        ours = [d for d in Validator(go_types=False).validate(value, SCHEMA) if d.kind != "unknown"]
        assert (not ours) == Draft4Validator(SCHEMA).is_valid(value), value
        verdicts.add(not ours)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("sample", "name"), [(deployment(), "apps.v1.Deployment"), (crd(), "apiextensions.v1.CustomResourceDefinition")]
)
def test_built_in_types(sample, name):
    rng, table = random.Random(2), table_for("1.34")
    reference = Draft4Validator({"$ref": f"#/$defs/{name}", "$defs": table.definitions})
    for _ in range(400):
        value = mutate(sample, rng)
        theirs = {
            tuple(e.absolute_path)
            for e in reference.iter_errors(value)
            if e.validator == "type" and e.instance is not None
        }
        ours = {
            d.path
            for d in Validator(go_types=True).validate(value, table.schema(name))
            if d.kind == "type" and "32-bit" not in d.message
        }
        assert ours == theirs, value


@pytest.mark.parametrize(
    ("text", "amount"),
    [("10m", 0.01), ("2Ki", 2048), ("1.5", 1.5), ("3e2", 300), ("1E", 1e18), ("5MB", None), ("Mi", None)],
)
def test_quantities(text, amount):
    assert quantity(text) == amount

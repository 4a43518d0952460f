"""The rule `duplicate-key`."""

import json

from helpers import in_payload, obj
from samples import account, by_rule

HEAD = json.dumps(account())[:-1]


def test_a_nested_key():
    found = in_payload([HEAD + ', "secrets": [{"name": "a", "name": "b"}]}'])
    assert found == ["warning duplicate-key[repeated] lamp"]


def test_the_same_key_in_two_mappings():
    found = in_payload([HEAD + ', "secrets": [{"name": "a"}, {"name": "b"}]}'])
    assert found == []


def test_values_that_are_written_alike_are_a_note():
    text = json.dumps(obj("ClusterRole", "lamp"), indent=2)
    assert in_payload([text.replace('"name": "lamp",', '"name": "lamp", "name": "lamp",')])[0].startswith("note")
    assert in_payload([text.replace('"name": "lamp",', '"name": "bulb", "name": "lamp",')])[0].startswith("warning")


def test_a_repeated_kind_or_metadata_alone_is_a_repeated_key():
    for repeated in ('"kind": "ServiceAccount"', '"metadata": {"name": "other"}'):
        assert len(by_rule("duplicate-key", f"{HEAD}, {repeated}}}")) == 1

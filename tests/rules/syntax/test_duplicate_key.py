"""The rule `duplicate-key`."""

import json

from helpers import in_payload
from samples import account

HEAD = json.dumps(account())[:-1]


def test_a_nested_key():
    found = in_payload([HEAD + ', "secrets": [{"name": "a", "name": "b"}]}'])
    assert found == ["warning duplicate-key[repeated] lamp"]


def test_the_same_key_in_two_mappings():
    found = in_payload([HEAD + ', "secrets": [{"name": "a"}, {"name": "b"}]}'])
    assert found == []

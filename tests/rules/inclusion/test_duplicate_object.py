"""The rule `duplicate-object`."""

from helpers import BOTH, in_payload
from samples import account


def test_equal_duplicates():
    found = in_payload([account(), account(BOTH, labels={"a": "b"})])
    assert found == ["warning duplicate-object[same] lamp"]

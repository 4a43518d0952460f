"""The rule `tombstone-content`."""

from helpers import GONE, obj
from samples import by_rule


def test_with_data():
    found = by_rule("tombstone-content", obj("ConfigMap", "old", GONE, data={"a": "b"}))
    assert found == ["note tombstone-content[content] old"]


def test_without():
    found = by_rule("tombstone-content", obj("ConfigMap", "old", GONE))
    assert found == []

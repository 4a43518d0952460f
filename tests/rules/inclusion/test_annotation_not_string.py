"""The rule `annotation-not-string`."""

from helpers import INCLUDE, NS, STANDALONE, in_payload
from samples import account


def test_null_hides_annotations():
    found = in_payload(
        [account() | {"metadata": {**account()["metadata"], "annotations": {INCLUDE + STANDALONE: "true", "a": None}}}],
        "4.19",
    )
    assert found == ["error annotation-not-string[value] lamp"]


def test_null_is_empty():
    found = in_payload(
        [account() | {"metadata": {**account()["metadata"], "annotations": {INCLUDE + STANDALONE: "true", "a": None}}}]
    )
    assert found == []


def test_a_list_of_annotations():
    found = in_payload([account() | {"metadata": {"name": "lamp", "namespace": NS, "annotations": ["a"]}}])
    assert found == ["error annotation-not-string[not-a-mapping] lamp"]

"""The rule `annotation-not-string`."""

import shutil
from pathlib import Path

from helpers import CREATE_ONLY, INCLUDE, NS, STANDALONE, cli, in_payload, write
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


def fixed(key, value):
    """The line of an annotation after the fixes."""
    shutil.rmtree("m", ignore_errors=True)
    text = f'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n  annotations:\n    {INCLUDE}{STANDALONE}: "true"\n'
    cli(write("m", [f"{text}    {key}: {value}\n"]), "--release", "4.19", "--select", "annotation-not-string", "--fix")
    return Path("m/00.yaml").read_text().removeprefix(text).strip().removeprefix(f"{key}: ")


def test_a_switch_is_written_as_the_cvo_reads_it_and_any_other_value_is_kept():
    assert fixed(CREATE_ONLY, "yes") == '"true"'
    assert fixed(CREATE_ONLY, "no") == '"false"'
    assert fixed(CREATE_ONLY, "0x1") == '"0x1"'
    assert fixed("note", "yes") == '"yes"'
    assert fixed("note", "null") == '""'

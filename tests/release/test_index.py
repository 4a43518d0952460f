"""The indexes that ship."""

import json

import pytest

from helpers import cli
from payload_lint.release.facts import known_releases
from payload_lint.release.index import shipped_index


@pytest.mark.parametrize("name", known_releases())
def test_an_index_ships_and_holds_only_facts(name):
    index = shipped_index(name)
    assert index.release == name
    facts = json.dumps([entry.get("facts") for file in index.files for entry in file["objects"]])
    assert "description" not in facts and "sha256" not in facts


@pytest.mark.parametrize("name", ["4.9", "5.0"])
def test_the_shipped_index_is_current(name, corpus):
    assert json.loads(cli("index", corpus / "images" / name).out) == {"version": 1, **shipped_index(name)._asdict()}

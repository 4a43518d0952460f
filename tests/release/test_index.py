"""The indexes that ship."""

import json

import pytest

from helpers import ROOT, cli, deployment, in_component
from payload_lint.release.facts import known_releases
from payload_lint.release.index import shipped_index

ISOLATED = ["warning pod-isolated[api-server] lamp-operator"]


@pytest.mark.parametrize("name", known_releases())
def test_an_index_ships_and_holds_only_facts(name):
    index = shipped_index(name)
    assert index.release == name
    facts = json.dumps([entry.get("facts") for file in index.files for entry in file["objects"]])
    assert "description" not in facts and "sha256" not in facts


@pytest.mark.parametrize("name", ["4.9", "5.0"])
def test_the_shipped_index_is_current(name, corpus):
    assert json.loads(cli("index", corpus / "images" / name).out) == shipped_index(name)._asdict()


@pytest.mark.parametrize(("version", "expected"), [("v1", []), ("v2", ISOLATED), ("v3", ISOLATED)])
def test_stored_indexes_open_and_an_old_one_proves_nothing_that_it_lacks(version, expected):
    index = ROOT / "testdata/formats" / version / "index.json"
    assert in_component([deployment()], "--index", index, "--component", "shade", "--select", "operator") == expected

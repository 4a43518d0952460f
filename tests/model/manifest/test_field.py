"""Access to the fields of a document."""

import pytest

from payload_lint.model.manifest.field import Document
from payload_lint.read.files.source import SourceFile

PORTS = Document(SourceFile("a.yaml"), 0, {"ports": [{"port": 1}, {"port": 2}], "verbs": ["get"]})["ports"]


def test_a_list_can_be_indexed_from_either_end():
    assert (PORTS[0]["port"].value, PORTS[-1]["port"].value, len(PORTS)) == (1, 2, 2)
    assert str(PORTS[-1]["port"]) == str(PORTS.at(1, "port")) == "ports[1].port"


@pytest.mark.parametrize("path", [(2,), (-3,), ("port",), (0, 0), (0, "port", 0)])
def test_what_is_not_there_is_absent(path):
    assert (PORTS.at(*path).value, len(PORTS.at(*path))) == (None, 0)


def test_in_looks_at_keys_and_at_items():
    assert "port" in PORTS[0] and "get" in PORTS.parent["verbs"] and "port" not in PORTS

"""What an index keeps of a payload."""

from helpers import GONE, crd, deployment, load, obj, write_payload
from payload_lint.model.index.indexing import build_index
from samples import WEB, lamp


def entry_for(body):
    (file,) = build_index(load(write_payload("p", [body])), "2026-01-01").files
    return file["objects"][0]


def test_only_a_live_crd_has_shapes():
    assert "shapes" in entry_for(crd())
    assert "shapes" not in entry_for(crd(GONE)) and "shapes" not in entry_for(lamp(spec=crd()["spec"]))


def test_only_the_facts_that_rules_ask_for_are_kept():
    assert entry_for(obj("ConfigMap", "a", labels={"a": "b"}, data={"a": "b"})).get("facts", {}) == {}
    (container,) = entry_for(deployment(container=WEB))["facts"]["spec"]["template"]["spec"]["containers"]
    assert container == WEB

import json

import pytest

from bundles import CSV_FILE, csv, in_bundle, write_bundle
from helpers import cli, crd, findings, write

FIELDS = {
    "required": ["watts", "shade"],
    "properties": {"watts": {"type": "integer"}, "shade": {"type": "string", "default": "linen"}},
    "x-kubernetes-validations": [{"rule": "self.watts < 100"}],
}
LAMPS = crd(fields=FIELDS)


def lamp(version="v1", **spec):
    return {"apiVersion": f"lamp.example.com/{version}", "kind": "Lamp", "metadata": {"name": "sample"}, "spec": spec}


def offering(*examples, crds=(LAMPS,)):
    return in_bundle(csv(notes={"alm-examples": json.dumps(examples)}), crds)


@pytest.mark.parametrize("example", [lamp(), lamp(watts="9"), lamp(watts=200)])
def test_an_example_that_its_crd_refuses(example):
    assert offering(lamp(watts=1), example) == ["warning invalid-example[refused] lamp"]


def test_a_field_or_a_version_that_its_crd_lacks():
    assert offering(lamp(watts=9, colour="red")) == ["warning invalid-example[dropped] lamp"]
    assert offering(lamp("v2", watts=9)) == ["warning invalid-example[version] lamp"]


@pytest.mark.parametrize("text", ["[{]", "- kind: Lamp"])
def test_examples_that_are_not_json(text):
    assert in_bundle(csv(notes={"alm-examples": text}), [LAMPS]) == ["warning embedded-text[json] lamp"]


def test_examples_that_are_nested_too_deeply_are_not_passed_in_silence():
    write_bundle("bundle", csv(notes={"alm-examples": "[" * 300 + "]" * 300}))
    assert "Given up: the alm-examples in bundle/" in cli("bundle").out


@pytest.mark.parametrize(
    ("items", "value"),
    [
        ({"type": "object"}, {"a": 1}),
        ({"type": "object", "properties": {"b": {"type": "string"}}, "required": ["a"]}, {"a": 1}),
        ({"type": "array", "items": {"type": "object"}}, [{"a": 1}]),
    ],
)
def test_the_items_of_a_list_keep_unknown_fields_if_the_list_does(items, value):
    closed = {"type": "array", "items": items}
    kept = closed | {"x-kubernetes-preserve-unknown-fields": True}
    assert offering(lamp(bulbs=[value]), crds=[crd(fields={"properties": {"bulbs": kept}})]) == []
    found = offering(lamp(bulbs=[value]), crds=[crd(fields={"properties": {"bulbs": closed}})])
    assert "warning invalid-example[dropped] lamp" in found and "contradictory-schema" in found[0]


def test_examples_may_share_a_name_and_leave_out_what_has_a_default():
    assert offering(lamp(watts=9), lamp(watts=10)) == []


def test_what_is_not_held_against_a_schema():
    monitor = {"apiVersion": "monitoring.coreos.com/v1", "kind": "ServiceMonitor", "spec": {"colour": "red"}}
    assert offering(lamp(watts=9) | {"status": {"lit": True}}, monitor, {"kind": "Kettle"}, 7) == []
    assert offering(lamp(colour="red"), crds=[LAMPS | {"apiVersion": "apiextensions.k8s.io/v1beta1"}]) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_finding_is_on_the_line_of_the_field(newline):
    examples = json.dumps([lamp(watts=9), lamp(watts="ten")], indent=2).replace("\n", "\n      ")
    head = "kind: ClusterServiceVersion\nmetadata:\n  name: lamp.v1\n  annotations:\n    alm-examples: |\n"
    text = f"{head}      {examples}\n"
    write(write_bundle("bundle", None, [LAMPS]), {CSV_FILE: text.replace("\n", newline)})
    (found,) = findings("bundle")
    assert '"watts": "ten"' in text.splitlines()[found["line"] - 1]

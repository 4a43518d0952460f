"""What the API server makes of a custom resource before `invalid-field` and `immutable-field` judge it."""

import pytest

from helpers import IMAGE, crd, findings, image_references, in_component, namespace
from random_schemas import UUID
from samples import by_rule, in_update_alone, lamp, matching, said, webhook

RULES = "x-kubernetes-validations"
TEXT, WHOLE, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
MAC = "00:00:5e:00:53:01:02"  # of a length that Go refuses
SET = {"type": "array", "items": TEXT, "x-kubernetes-list-type": "set"}
EMBEDDED = {"type": "object", "x-kubernetes-embedded-resource": True, "properties": {"metadata": {"type": "object"}}}


def having(field):
    return crd(fields={"properties": {"it": field}})


def either(keyword, *formats):
    return TEXT | {keyword: [{"format": name} for name in formats]}


def with_root(has_subresource=False, **root):
    """A CRD whose spec and status each have the integer `watts`."""
    definition = crd(fields={"properties": {"watts": WHOLE}})
    version = definition["spec"]["versions"][0]
    schema = version["schema"]["openAPIV3Schema"]
    schema["properties"] |= {"status": schema["properties"]["spec"]} | root.pop("properties", {})
    schema |= root
    version |= {"subresources": {"status": {}}} if has_subresource else {}
    return definition


@pytest.mark.parametrize(
    ("field", "taken", "refused"),
    [
        (NUMBER | {"multipleOf": 0.1}, 0.3, 0.35),
        (NUMBER | {"multipleOf": 0.1}, 1.1, 1),
        (NUMBER | {"multipleOf": 1.5}, 4, 4.25),
        (NUMBER | {"minimum": 0.5}, 0, 0.25),
        (NUMBER | {"enum": [1]}, 1.5, 2.5),
        (NUMBER | {"not": {"multipleOf": 0.01}}, 0.29, "a"),
        (WHOLE, 2.0, 2.5),
        (WHOLE | {"x-kubernetes-int-or-string": True}, "all", True),
        (TEXT | {"format": "byte"}, [1, 2], ""),
        (TEXT | {"format": "lumens"}, "a", [1, 2]),
        (TEXT | {"format": "date"}, "0000-02-29", "2030-02-29"),
        (TEXT | {"format": "duration"}, "2 weeks", "2 lamps"),
        (TEXT | {"format": "uri"}, "https://a]", "https://{a}"),
        (either("oneOf", "ipv4", "hostname"), "10.0.0.1", "desk-lamp"),
        (either("oneOf", "email", "uri"), "a:b@c", "a"),
        (either("oneOf", "uuid", "uuid4"), UUID.replace("-4", "-1"), UUID),
        (TEXT | {"not": {"enum": ["a"]}}, "b", "a"),
        (TEXT | {"not": {"format": "email"}}, "a@b@c", 1),
        ({"type": "object", "properties": {"a": TEXT}, "not": {"properties": {"a": {"format": "mac"}}}}, {"a": MAC}, 1),
        (TEXT | {"format": "date"}, ["a"], 1),
        (WHOLE | {"format": "date"}, 1, [1]),
        (TEXT, "2", 2.0),
        (NUMBER | {"enum": [1.0, 3]}, 3.5, "a"),
        (TEXT | {"nullable": True}, None, 1),
        (TEXT | {"nullable": True, "enum": ["a", None], "default": "a"}, "a", None),
        (TEXT | {"nullable": True, "not": {"pattern": "a"}}, None, "a"),
        (WHOLE | {"default": 2.0}, None, "a"),
        ({"type": "array", "items": TEXT | {"default": "a"}}, [None], [1]),
        ({"type": "array", "items": TEXT}, [], [None]),
        ({"type": "object", "additionalProperties": TEXT | {"default": "a"}, "minProperties": 1}, {"a": None}, {}),
        ({"type": "object", "additionalProperties": WHOLE | {"default": "a"}}, {}, {"a": None}),
        ({"type": "object", "properties": {"in": SET | {"default": ["a", "a"]}}}, {"in": []}, {}),
    ],
)
def test_what_the_server_takes_and_what_it_refuses(field, taken, refused):
    assert by_rule("invalid-field", having(field), lamp(spec={"it": taken})) == []
    (finding,) = by_rule("invalid-field", having(field), lamp(spec={"it": refused}))
    assert finding.startswith("error") and finding.endswith("desk")


@pytest.mark.parametrize(
    "field",
    [
        WHOLE | {"x-kubernetes-int-or-string": True, "default": "all"},
        {"type": "object", "default": {}, "required": ["a"], "properties": {"a": TEXT | {"default": "a"}}},
    ],
)
def test_a_default_is_judged_as_it_is_written(field):
    assert by_rule("invalid-field", having(field)) == ["error invalid-field[server-check] lamps.lamp.example.com"]


def test_a_refused_default_is_reported_once():
    field = {"type": "array", "items": {"type": "object", "properties": {"a": WHOLE | {"default": "a"}}}}
    found = by_rule("invalid-field", having(field), lamp(spec={"it": [{}]}))
    assert found == ["error invalid-field[server-check] lamps.lamp.example.com"]


def test_a_default_in_a_map_is_not_run_through_its_rules():
    values = TEXT | {"default": "a", RULES: [{"rule": "self != 'a'"}]}
    assert by_rule("invalid-cel", having({"type": "object", "additionalProperties": values})) == []


def test_an_embedded_resource_keeps_its_metadata():
    inner = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}
    named = EMBEDDED | {RULES: [{"rule": "self.metadata.name == 'a'"}]}
    assert by_rule("invalid-field", having(named), lamp(spec={"it": inner})) == []
    assert by_rule("unknown-field", having(EMBEDDED), lamp(spec={"it": inner})) == []


def test_the_root_has_a_kind_and_a_name():
    assert by_rule("invalid-field", with_root(minProperties=4), lamp(spec={})) == []
    named = {"metadata": {"type": "object", "properties": {"name": TEXT | {"enum": ["cluster"]}}}}
    assert by_rule("invalid-field", with_root(properties=named), lamp()) == ["error invalid-field[value] desk"]


def test_only_the_status_subresource_discards_a_status():
    assert by_rule("invalid-field", with_root(True), lamp(status=1)) == []
    assert by_rule("invalid-field", with_root(False), lamp(status=1)) == ["error invalid-field[type] desk"]
    assert by_rule("unknown-field", with_root(False), lamp(status={"stray": 1})) == []
    needs_status = {RULES: [{"rule": "has(self.status)"}]}
    assert by_rule("invalid-field", with_root(False, **needs_status), lamp(status={})) == []
    defaulted = {"status": {"type": "object", "default": {}}}
    no_status = {RULES: [{"rule": "!has(self.status)"}]}
    assert by_rule("invalid-field", with_root(True, properties=defaulted, **no_status), lamp()) == []


@pytest.mark.parametrize(("rule", "blocks"), [("has(self.status)", "installs"), ("has(self.spec)", "both")])
def test_a_rule_that_a_status_could_satisfy_blocks_only_installs(rule, blocks):
    by_rule("invalid-field", with_root(True, **{RULES: [{"rule": rule}]}), lamp())
    assert said("invalid-field", "blocks") == [blocks]


def test_or_an_update_that_creates_the_resource():
    definition = with_root(True, **{RULES: [{"rule": "has(self.status)"}]})
    in_update_alone("invalid-field", [definition], [definition, lamp()])
    assert [f["blocks"] for f in findings("new", "--previous", "old", "--select", "invalid-field")] == ["both"]


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("self.spec == oldSelf.spec || has(self.status)", 0),
        ("self.spec == oldSelf.spec || !has(oldSelf.status)", 0),
        ("self.spec.watts <= oldSelf.status.watts", 0),
        ("self.spec == oldSelf.spec && has(self.status)", 1),
        ("self == oldSelf", 1),
    ],
)
def test_the_stored_status_is_unknown_on_update(rule, count):
    definition = with_root(True, **{RULES: [{"rule": rule}]})
    before, after = ([definition, lamp(spec={"watts": watts})] for watts in (40, 60))
    assert len(in_update_alone("immutable-field", before, after)) == count


def test_a_mutating_webhook_may_mend_the_resource():
    hook = webhook(rules=[matching("lamps", apiGroups=["lamp.example.com"], apiVersions=["v2"])])
    definition = crd(fields={"required": ["it"], "properties": {"it": TEXT}})
    found = by_rule("invalid-field", definition, hook | {"kind": "MutatingWebhookConfiguration"}, lamp(spec={}))
    assert found == ["warning invalid-field[missing] desk"]
    assert by_rule("invalid-field", definition, hook, lamp(spec={})) == ["error invalid-field[missing] desk"]


@pytest.mark.parametrize("demand", [{"pattern": "@sha256:"}, {RULES: [{"rule": "self.contains('@')"}]}])
@pytest.mark.parametrize(("text", "count"), [(IMAGE, 0), ("0.0.1-snapshot", 0), ("example.com/shade", 1)])
def test_what_oc_writes_into_a_components_resource_is_unknown(demand, text, count):
    manifests = [namespace(), having(TEXT | demand), lamp(spec={"it": text})]
    files = {"image-references": image_references(), "01.yaml": manifests}
    assert len(in_component(files, "--select", "invalid-field")) == count

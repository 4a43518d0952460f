"""The rule `invalid-cel`."""

import pytest

from helpers import crd, findings, in_component, write
from samples import admission_policy, by_rule, ruled, said, webhook

RULES = "x-kubernetes-validations"
CRD = "lamps.lamp.example.com"
TEXT = {"type": "string"}


def judged(manifest, release="4.20"):
    return [found.rpartition(" ")[0] for found in by_rule("invalid-cel", manifest, release=release)]


def in_list(rule, **more):
    items = {"type": "object", "required": ["name"], "properties": {"name": TEXT}, RULES: [{"rule": rule}]}
    return crd(None, {"properties": {"all": {"type": "array", "items": items} | more}})


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("self.low <= self.high", []),
        ("self.lwo > 0", ["error invalid-cel[expression]"]),
        ("self.low", ["error invalid-cel[expression]"]),
        ("shimmer(self.low)", ["error invalid-cel[unknown-function]"]),
        ("[1].sort() == [1]", ["warning invalid-cel[new-library]"]),
        ("true ||\nfalse", ["error invalid-cel[entry]"]),
        ("true\n", []),
        (" ", ["error invalid-cel[entry]"]),
        ({"rule": "true ||\nfalse", "message": "a"}, []),
        ({"rule": "true", "message": "a\nb"}, ["error invalid-cel[entry]"]),
        ({"rule": "true", "reason": "Forbidden"}, ["error invalid-cel[entry]"]),
        ({"rule": "true", "reason": "FieldValueForbidden", "fieldPath": "['low']"}, []),
        ({"rule": "true", "fieldPath": "low"}, ["error invalid-cel[entry]"]),
        ({"rule": "true", "fieldPath": ".low.more"}, ["error invalid-cel[entry]"]),
        ({"rule": "true", "optionalOldSelf": True}, ["error invalid-cel[entry]"]),
        ({"rule": "oldSelf.hasValue()", "optionalOldSelf": True}, []),
        ({"rule": "true", "messageExpression": "1"}, ["error invalid-cel[expression]"]),
        ({"rule": "true", "messageExpression": "'is ' + string(self.low)"}, ["error invalid-cel[cost]"]),
        ("(self.low > 0) != has(self.high)", ["warning invalid-cel[unguarded]"]),
        ("!has(self.high) || self.low == 0", ["warning invalid-cel[unguarded]"]),
        ("!has(self.high) || self.low > 0", []),
        ("!has(self.high) || !has(self.low) || self.low == 0", []),
    ],
)
def test_a_rule_of_a_crd(entry, expected):
    assert judged(ruled(entry)) == expected


def test_a_field_that_is_always_there_needs_no_guard():
    rule = "!has(self.high) || self.low == 0"
    assert judged(ruled(rule, required=["low"])) == judged(ruled(rule, "has(self.low)")) == []


def test_a_field_path_may_name_any_key_of_a_map():
    rules = [{"rule": "true", "fieldPath": "['a.b']"}]
    assert judged(crd(None, {"additionalProperties": TEXT, RULES: rules})) == []


def test_the_root_has_a_name_and_no_labels():
    manifest = crd()
    root = manifest["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    root[RULES] = [{"rule": "self.metadata.name == 'cluster'"}]
    assert judged(manifest) == []
    root[RULES] = [{"rule": "has(self.metadata.labels)"}]
    assert judged(manifest) == ["error invalid-cel[expression]"]


def test_old_self_needs_a_map_list():
    as_map = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
    assert judged(in_list("self == oldSelf", maxItems=5)) == ["error invalid-cel[old-self]"]
    assert judged(in_list("self == oldSelf", maxItems=5, **as_map)) == []


def test_cost_depends_on_the_lists_around_a_rule():
    rule = "self.name.matches('^[a-z]+$')"
    assert judged(in_list(rule, maxItems=10)) == []
    (found,) = findings(write("manifests", [in_list(rule, maxItems=1000)]), "--select", "invalid-cel")
    assert found["remedy"] == "give spec.all[*].name maxLength: 10000, or less"


def test_rules_that_together_cost_too_much():
    def with_rules(count):
        return crd(None, {"properties": {"a": TEXT | {RULES: [{"rule": f"self.matches('{'a' * 100}')"}] * count}}})

    assert (judged(with_rules(12)), judged(with_rules(13))) == ([], ["error invalid-cel[cost]"])


@pytest.mark.parametrize(("default", "expected"), [({"low": 1}, []), ({"low": 0}, True), ({}, True)])
def test_a_default_is_run_through_the_rules(default, expected):
    assert judged(ruled("self.low > 0", default=default)) == (expected and ["error invalid-cel[default]"])


def test_what_a_release_offers():
    assert judged(ruled("self.lwo > 0"), "4.11") == judged(ruled("isIP('a')"), "4.14") == []
    assert judged(ruled("isIP('a')"), "4.13") == ["warning invalid-cel[new-library]"]
    reserved = ruled("has(self.namespace)", properties={"namespace": TEXT})
    assert (judged(reserved, "4.18"), judged(reserved, "4.19")) == (["warning invalid-cel[new-library]"], [])


@pytest.mark.parametrize(("rule", "level"), [("shimmer(1)", "warning"), ("szie('a') > 0", "error")])
def test_the_newest_release_may_have_gained_a_function(rule, level):
    found = in_component([ruled(rule)], "--release", "5.0", "--select", "invalid-cel")
    assert [one.split()[0] for one in found] == [level]


@pytest.mark.parametrize(
    ("written", "line", "column"),
    [
        ("self.low > self.hgih", 1, 40),
        ('"\'a\' == \\"a\\" && self.hgih"', 1, 46),
        (">-\n                  true &&\n                  self.hgih", 3, 24),
    ],
)
def test_a_finding_points_into_the_expression(written, line, column):
    head = (
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\nspec:\n  versions:\n"
    )
    head += "  - schema:\n      openAPIV3Schema:\n        type: object\n        properties: {low: {type: integer}}\n"
    head += f"        {RULES}:\n               - rule: "
    (found,) = findings(write("manifests", [f"{head}{written}\n"]), "--select", "invalid-cel")
    assert (found["line"] - 10, found["column"], found["end_column"]) == (line, column, column + 4)


@pytest.mark.parametrize(
    ("spec", "is_refused"),
    [
        ({"expression": "object.spec.paused"}, True),
        ({"expression": "object.spec.paused == true && request.namespace == namespaceObject.metadata.name"}, False),
        ({"expression": "request.user == 'a'"}, True),
        ({"expression": "params.a == 1"}, True),
        ({"expression": "params.a == 1", "paramKind": {"apiVersion": "v1", "kind": "Secret"}}, False),
        ({"expression": "authorizer.requestResource.check('get').allowed()"}, False),
        ({"expression": "variables.a", "variables": [{"name": "a", "expression": "true"}]}, False),
        ({"variables": [{"name": "a", "expression": "variables.b"}, {"name": "b", "expression": "1"}]}, True),
        ({"matchConditions": [{"name": "a", "expression": "variables.a"}]}, True),
        (
            {"validations": [{"expression": "true", "messageExpression": "authorizer.path('/').check('a').reason()"}]},
            True,
        ),
        ({"auditAnnotations": [{"key": "a", "valueExpression": "1"}]}, True),
    ],
)
def test_a_policy(spec, is_refused):
    assert judged(admission_policy(**spec)) == ["error invalid-cel[expression]"] * is_refused


def test_the_conditions_of_a_webhook():
    assert judged(webhook(matchConditions=[{"name": "a", "expression": "objet.a == 1"}])) == [
        "error invalid-cel[expression]"
    ]


def test_a_default_and_an_error_hide_no_later_fault():
    manifest = ruled(
        "self.nothing > 1", "self.neither > 1", {"rule": "self.low > 0", "messageExpression": "1"}, default={"low": 0}
    )
    assert judged(manifest) == ["error invalid-cel[default]", *["error invalid-cel[expression]"] * 3]


def test_a_default_is_judged_by_its_own_rules_and_by_those_inside_it():
    positive = {"type": "integer", RULES: [{"rule": "self > 0"}]}
    assert judged(crd(None, {"properties": {"a": positive | {"default": 0}}})) == ["error invalid-cel[default]"]
    assert judged(crd(None, {"properties": {"a": positive}, "default": {"a": 0}})) == ["error invalid-cel[default]"]


def test_the_values_of_a_map_have_keys_and_so_an_old_self():
    values = {"type": "integer", RULES: [{"rule": "self == oldSelf"}]}
    assert judged(crd(None, {"additionalProperties": values, "maxProperties": 9})) == []


def test_an_empty_or_mistyped_key_of_a_rule_is_not_blank():
    assert judged(ruled({"rule": "true", "message": "", "reason": 1})) == []


def test_a_field_path_goes_down_through_fields_and_maps():
    fields = {
        "inner": {"type": "object", "properties": {"a": TEXT}},
        "any": {"type": "object", "additionalProperties": True},
    }
    for path, count in ((".inner.a", 0), (".any.a", 0), (".any.a.b", 1), (".inner.b", 1)):
        assert len(judged(ruled({"rule": "true", "fieldPath": path}, properties=fields))) == count


def test_fields_that_need_no_guard():
    rule = "!has(self.high) || self.low <= self.high"
    number = {"type": "integer"}
    assert judged(ruled(rule)) == ["warning invalid-cel[unguarded]"]
    assert judged(ruled(rule, required=["low"])) == []
    assert judged(ruled(rule, properties={"low": number | {"default": 0}, "high": number})) == []
    assert judged(ruled("!has(self.high) || self.?low.orValue(0) <= self.high")) == []
    nested = {"type": "object", "properties": {"a": number}}
    assert judged(ruled("!has(self.high) || has(self.low.a)", properties={"low": nested, "high": number})) == []


def test_the_root_is_named_as_such():
    manifest = crd()
    manifest["spec"]["versions"][0]["schema"]["openAPIV3Schema"][RULES] = [{"rule": "1"}]
    assert judged(manifest) == ["error invalid-cel[expression]"]
    assert (
        "the root"
        in said(
            "invalid-cel",
        )[0]
    )


def test_only_a_rule_and_not_its_message_is_tied_to_old_self():
    assert judged(ruled({"rule": "self == oldSelf", "optionalOldSelf": False, "messageExpression": "'no'"})) == []


def test_a_bad_rule_hides_no_bad_message():
    assert judged(ruled({"rule": "1", "messageExpression": "1"})) == ["error invalid-cel[expression]"] * 2


def test_a_field_of_another_value_is_not_that_of_self():
    number = {"type": "integer"}
    inner = {"type": "object", "required": ["low"], "properties": {"low": number}}
    fields = {"low": number, "high": number, "inner": inner}
    assert judged(ruled("!has(self.high) || self.inner.low <= self.high", properties=fields, required=["inner"])) == []


def test_an_objects_own_default_gains_the_defaults_of_its_fields():
    number = {"type": "integer"}
    fields = {"low": number | {"default": 0}, "high": number}
    assert judged(ruled("!has(self.high) || self.low <= self.high", properties=fields, default={})) == []


def _faulty_fields(**fields):
    write("m", [crd(None, {"properties": fields})])
    messages = [finding["message"] for finding in findings("m", "--select", "invalid-cel")]
    return [name for name in fields if any(f"spec.{name}" in message for message in messages)]


@pytest.mark.parametrize(
    ("sound", "faulty"),
    [
        ({"type": "string"}, {"type": "integer"}),
        ({"type": "array", "items": TEXT}, {"type": "array", "items": {"type": "integer"}}),
        ({"type": "object", "properties": {"a": TEXT}}, {"type": "object", "properties": {"b": TEXT}}),
    ],
)
def test_one_rule_is_judged_apart_on_fields_that_differ(sound, faulty):
    rule = {"string": "self == 'a'", "array": "self[0] == 'a'", "object": "has(self.a)"}[sound["type"]]
    rules = {RULES: [{"rule": rule}]}
    assert _faulty_fields(first=sound | rules, second=faulty | rules, third=sound | rules) == ["second"]


def test_only_the_root_has_a_kind_whatever_its_schema_says():
    schema = {"type": "object", RULES: [{"rule": "self.kind == 'Lamp'"}]}
    at_root, below = crd(), crd(None, {"properties": {"inner": schema}})
    at_root["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema
    at_root["metadata"]["name"] = "bulbs.lamp.example.com"
    write("m", [at_root, below])
    (finding,) = findings("m", "--select", "invalid-cel")
    assert "spec.inner" in finding["message"]

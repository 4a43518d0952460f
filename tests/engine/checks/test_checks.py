"""Checks in the config."""

import json
from pathlib import Path

import pytest

from helpers import (
    cli,
    commit_all,
    deployment,
    findings,
    image_references,
    namespace,
    obj,
    refusal,
    write,
    write_payload,
)
from samples import job

NO_DEBUG = {
    "name": "no-debug",
    "each": "container",
    "require": '!self.?args.orValue([]).exists(a, a == "--debug")',
    "message": "Debugging must be off.",
}
DEBUGGING = deployment(container={"args": ["--debug"]})
RUN = ("manifests", "--operands", "assets", "--release", "4.20")


def prepare(check, manifests=(), operands=(), **config):
    write(".", {".payload-lint.yaml": {"checks": [NO_DEBUG | check], **config}})
    write("manifests", [namespace(), *manifests])
    write("manifests", {"image-references": image_references()})
    write("assets", [obj("Secret", "other"), *operands])


def found(check, *manifests, operands=()):
    prepare(check, manifests, operands)
    return findings(*RUN, "--select", "checks")


def test_it_runs_by_default_on_manifests_and_operands():
    prepare({"level": "error"}, [DEBUGGING], [deployment(name="bulb", container={"args": ["--debug"]})])
    mine = [f for f in findings(*RUN) if f["rule"] == "no-debug"]
    assert sorted((f["origin"], f["severity"], f["blocks"]) for f in mine) == [
        ("operand", "error", "nothing"),
        ("payload", "error", "nothing"),
    ]
    assert 'in Deployment "bulb"' in cli(*RUN).out and cli(*RUN).code == 1


@pytest.mark.parametrize(
    ("check", "count"),
    [
        ({"each": "pod", "require": 'self.restartPolicy == "Always"'}, 1),
        ({"each": "pod", "require": "template.spec == self && object.kind == 'CronJob'"}, 0),
        ({"each": "container", "require": 'self.name != "dust"'}, 1),
        ({"each": "object", "require": "false"}, 3),
        ({"each": "object", "require": "false", "origins": ["operand"]}, 1),
        ({"each": "object", "require": "false", "kinds": ["CronJob.batch", "Widget.example.net"]}, 1),
        ({"each": "pod", "fields": ["containers.*.name", "hostname"], "require": "false"}, 1),
    ],
)
def test_what_it_is_asked_about(check, count):
    assert len(found(check, job(kind="CronJob"))) == count


@pytest.mark.parametrize(
    ("require", "args", "count"),
    [
        (NO_DEBUG["require"], "[a, '${FLAG}']", 0),
        (NO_DEBUG["require"], "['${FLAG}', --debug]", 1),
        (NO_DEBUG["require"], "\n    - --debug\n    {{ .More }}", 1),
        ("size(self.args) > 1", "\n    - a\n    {{ .More }}", 0),
        ("self.args[0] == 'b'", "\n    {{ .More }}\n    - a", 0),
        ("'b' in self.args", "\n    - a\n    {{ .More }}", 0),
        ("!('a' in self.args)", "\n    - a\n    {{ .More }}", 1),
        ("self.args.exists(a, a == 'b')", "\n    - a\n    {{ .More }}", 0),
        ("[self.args] != [['a']]", "\n    - a\n    {{ .More }}", 0),
        ("self.args.join(' ') == 'b'", "['${FLAG}']", 0),
        ("has(self.tty)", "[a]\n    {{ .More }}", 0),
        ("has(self.tty)", "[a]", 1),
        ("size([self.args].flatten()) > 1", "\n    - a\n    {{ .More }}", 0),
        ("self.args.all(i, a, i != 0 || a != 'a')", "\n    {{ .More }}\n    - a", 0),
        ("size(self.args.unwrapOpt()) == 1", "[a]", 1),
        ("self.image.startsWith('example.com/')", "[a]", 0),
        ("object.metadata.?namespace.orValue('') != ''", "[a]", 0),
        ("!written.self.args[0].startsWith('--v=')", "['--v=${LEVEL}']", 1),
    ],
)
def test_only_a_definite_answer_is_reported(require, args, count):
    pod = f"apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers:\n  - name: a\n    args: {args}\n"
    assert len(found({"require": require}, operands=[pod])) == count


def test_a_null_is_absent():
    assert found({}, deployment(container={"args": None})) == []


@pytest.mark.parametrize(("require", "cause"), [("self.tty", "no such key: tty"), ("self.name", "it gives a string")])
def test_a_requirement_with_no_value_is_not_met(require, cause):
    assert len(found({"require": require}, deployment())) == 1
    assert cause in cli(*RUN).out


def test_one_that_is_too_costly_is_named():
    assert found({"require": "lists.range(1000).all(a, lists.range(1000).all(b, true))"}, deployment()) == []
    outcome = cli(*RUN)
    assert 'the check "no-debug"' in outcome.out + outcome.err


def test_texts_the_place_and_the_fix():
    texts = {
        "message": "{{ self.name }} of {{ title }} has ${X} {{ self.args }}{{ self.no }}",
        "remedy": "mend {{ path }}",
    }
    check = texts | {"require": "has(self.tty)", "at": "tty", "fix": {"value": True}}
    (finding,) = found(check, deployment(container={"args": ["a", "b"]}))
    assert finding["message"] == 'operator of Deployment "lamp-operator" has ${X} a and b'
    assert finding["remedy"] == "mend spec.template.spec.containers[0]"
    cli(*RUN, "--select", "checks", "--fix")
    assert json.loads(Path("manifests/01.yaml").read_text())["spec"]["template"]["spec"]["containers"][0]["tty"] is True


def test_a_secret_stays_out_of_its_message():
    check = {
        "each": "object",
        "kinds": ["Secret"],
        "require": "int(self.stringData.a) > 0",
        "message": "{{ self.stringData.a }}",
    }
    prepare(check, [obj("Secret", "key", stringData={"a": "correct-horse"})])
    assert "no-debug" in cli(*RUN).out
    assert "correct-horse" not in cli(*RUN).out + cli(*RUN, "--format", "json").out


def test_cases_have_sub_codes_and_levels():
    check = {"cases": [{"code": "flag"}, {"code": "name", "require": "false", "level": "note", "message": "No."}]}
    assert [(f["code"], f["severity"]) for f in found(check, DEBUGGING)] == [("flag", "warning"), ("name", "note")]
    assert [f["code"] for f in findings(*RUN, "--ignore", "no-debug[flag]")] == ["name"]


@pytest.mark.parametrize(
    ("check", "config"),
    [
        ({"default": False}, {}),
        ({}, {"rules": {"no-debug": "off"}}),
        ({}, {"rules": {"checks": "off"}}),
        ({}, {"ignore": [{"rule": "no-debug", "name": "lamp-*", "reason": "For now."}]}),
    ],
)
def test_it_is_turned_off_as_any_rule_is(check, config):
    prepare(check, [DEBUGGING], **config)
    assert findings(*RUN) == []


def test_its_own_level_beats_that_of_its_family():
    prepare({}, [DEBUGGING], rules={"no-debug": "error", "checks": "off"})
    assert [finding["severity"] for finding in findings(*RUN)] == ["error"]


def test_a_comment_a_baseline_and_since():
    prepare({}, [DEBUGGING])
    commit_all()
    cli(*RUN, "--write-baseline", "known.json")
    assert findings(*RUN) and findings(*RUN, "--baseline", "known.json") == findings(*RUN, "--since", "HEAD") == []
    write("manifests", {"01.yaml": "# payload-lint: ignore[no-debug]\n---\n" + json.dumps(DEBUGGING)})
    assert findings(*RUN) == []


def test_it_is_explained():
    prepare({})
    assert "Debugging must be off." in cli("explain").out
    assert NO_DEBUG["require"] in cli("explain", "no-debug").out
    Path(".payload-lint.yaml").rename("other.yaml")
    assert cli("explain", "no-debug", "--config", "other.yaml").code == 0


def test_an_edited_check_is_not_answered_from_the_cache():
    payload = write_payload("p", [namespace(), obj("ConfigMap", "large", data={"a": "a" * (1 << 20)}), DEBUGGING])
    for require, count in (("false", 1), ("true", 0)):
        write(".", {".payload-lint.yaml": {"checks": [NO_DEBUG | {"require": require}]}})
        assert len(findings(payload, "--select", "checks")) == count


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ({"require": "size(self.args > 0"}, "does not compile"),
        ({"require": "size(self.args)"}, "true or false, not int"),
        ({"require": "slef.tty"}, 'did you mean "self"'),
        ({"require": "has(self.imagePullPolcy)"}, 'did you mean "imagePullPolicy"'),
        ({"each": "pod", "require": "has(self.spec.hostPID)"}, "write template.spec"),
        ({"message": "{{ self. }}"}, '"message" that does not compile'),
        ({"kinds": ["Service"]}, "a Service has no pods"),
        ({"each": "object", "kinds": ["ConfigMaps"]}, 'did you mean "ConfigMap"'),
        ({"each": "object", "kinds": ["Widget"]}, "write it as Kind.group"),
        ({"each": "object", "kinds": ["Widget.apps"]}, 'unknown kind "Widget.apps"'),
        ({"each": "containers"}, "is not one of"),
        ({"level": "fatal"}, "is not one of"),
        ({"requires": "true"}, 'did you mean "require"'),
        ({"fix": {"value": 1}}, 'no "at"'),
        ({"facts": {"a": "no/such"}}, "release data does not have"),
        ({"facts": {"self": "profiles"}}, "a variable already"),
        ({"name": "unknown-field"}, "takes the name"),
        ({"name": "convention"}, "takes the name"),
        ({"name": "checks"}, "takes the name"),
    ],
)
def test_a_check_that_cannot_work_is_refused(check, cause):
    prepare(check)
    message = refusal(*RUN)
    assert f'.payload-lint.yaml: the check "{(NO_DEBUG | check)["name"]}"' in message and cause in message


@pytest.mark.parametrize(
    ("checks", "cause"),
    [
        ([NO_DEBUG, NO_DEBUG], "takes the name"),
        ([{"name": "no-debug", "message": "a"}], '"require" is missing'),
        ([{"require": "true", "message": "a"}], '"name" is missing'),
        (["no-debug"], "expected a mapping"),
        ("no-debug", "expected a list"),
        ([NO_DEBUG | {"facts": {"a": "releases"}}], "release data does not have"),
        ([{"name": "no-debug", "message": "a", "cases": [{"code": "a"}]}], 'no "require"'),
    ],
)
def test_a_list_of_checks_that_cannot_work(checks, cause):
    prepare({})
    write(".", {".payload-lint.yaml": {"checks": checks}})
    assert cause in refusal(*RUN)


def test_an_empty_image_is_for_the_operator_to_fill_in():
    assert found({"require": "self.image != ''"}, operands=[deployment(container={"image": ""})]) == []
    assert len(found({"require": "self.image != ''"}, deployment(container={"image": ""}))) == 1


def test_an_unknown_key_is_not_judged_by_its_text():
    check = {"each": "object", "kinds": ["ConfigMap"], "require": "self.data.all(key, key.startsWith('lamp'))"}
    assert found(check, operands=[obj("ConfigMap", "a", data={"${KEY}": "a"})]) == []


def test_one_value_is_judged_anew_in_each_object():
    check = {"each": "object", "fields": ["data.owner"], "require": "self == object.metadata.name"}
    settings = [obj("ConfigMap", name, data={"owner": "a"}) for name in "ab"]
    assert [finding["object"]["name"] for finding in found(check, *settings)] == ["b"]


def test_an_unknown_value_is_not_said_to_be_given_up_on():
    prepare({}, operands=[deployment(container={"args": ["${FLAG}"]})])
    outcome = cli(*RUN)
    assert "no-debug" not in outcome.out + outcome.err


@pytest.mark.parametrize(
    "check",
    [
        {"each": "object", "kinds": ["ConfigMap.core"]},
        {"fields": ["ports.*"], "require": "!has(self.args) && !has(self.nmae)"},
        {"require": "!has(self.ports) && !has(self.fieldOfALaterRelease)"},
        {"fields": ["tty"], "fix": {"value": False}},
        {"facts": {"profiles": "profiles"}},
    ],
)
def test_a_check_that_can_work_is_taken(check):
    assert found(check) == []

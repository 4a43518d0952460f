"""No report shows a secret."""

import json

import pytest

from helpers import INCLUDE, STANDALONE, cli, findings, namespace, obj, refusal, write
from payload_lint.report import FORMATS
from samples import NO_PROFILE

VALUE = "made-up-value"
HEAD = f"""apiVersion: v1
kind: Secret
metadata:
  name: a
  namespace: default
  annotations:
    {INCLUDE}{STANDALONE}: "true"
"""


@pytest.mark.parametrize(
    "text",
    [
        HEAD + f"data:\n  password: {VALUE}!\n",
        HEAD + f"data:\n  name: {VALUE}\n",
        HEAD + f"data: {{password: {VALUE * 9}!}}\n",
        HEAD + f"data: {VALUE}\n",
        HEAD + f"stringData:\n  password: [{VALUE}]\n",
        HEAD + f"stringdata: {{password: {VALUE}}}\n",
        HEAD + f"stringData:\n  password: {VALUE}\n  password: {VALUE}-too\n",
        HEAD + f"stringData:\n  password: {VALUE}: x\n",
        HEAD + f"stringData:\n  password: *{VALUE}\n",
        HEAD + f"stringData:\n  password: !!int {VALUE}\n",
        HEAD + f"stringData:\n  key: |\n    a\n--- {VALUE}\n",
        HEAD + f"  stringData: {{password: {VALUE}}}\n",
        HEAD + f"data:\n# the user\n  name: {VALUE}\n",
        HEAD + f"dta:\n  name: {VALUE}\n  name: {VALUE}-too\n",
        HEAD.replace("Secret", "Secrte") + f"data:\n  a: {VALUE}\n  a: {VALUE}-too\n",
        HEAD.replace("kind", "knid") + f"data:\n  a: {VALUE}: x\n",
        HEAD.replace("Secret", "!!str Secret") + f"data:\n  a: {VALUE}!\n",
        json.dumps(obj("Secret", "a", NO_PROFILE, stringData={"password": VALUE})),
        json.dumps({"kind": "List", "items": [obj("Secret", "a", stringData={"password": VALUE})]}),
        json.dumps(obj("ConfigMap", "a", NO_PROFILE, data={"a": json.dumps({"auths": {"r": {"auth": VALUE}}})})),
    ],
    ids=range(20),
)
def test_no_format_shows_a_value(text):
    write("manifests", [text])
    assert findings("--select", "all")
    for flags in [*(("--format", name) for name in FORMATS), ("--diff", "--unsafe-fixes")]:
        outcome = cli("--select", "all", *flags)
        assert outcome.code < 2 and VALUE[:10] not in outcome.out + outcome.err, flags


OPERAND = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n  namespace: default\n"
EITHER_KIND = OPERAND.replace("Secret", "{{ if .Private }}Secret{{ else }}ConfigMap{{ end }}")
REPEATED = f"data:\n  name: {VALUE}\n  name: {VALUE}-too\n"
TEMPLATES = {
    "kind-by-branch": EITHER_KIND + f"data:\n  password: {VALUE}!\n",
    "in-the-other-branch": EITHER_KIND + f"data:\n  password: a\nbinaryData:\n  key: {VALUE}!\n",
    "kind-by-value": OPERAND.replace("Secret", "{{ .Kind }}") + REPEATED,
    "kind-by-placeholder": OPERAND.replace("Secret", '"${KIND}"') + REPEATED,
    "kind-on-two-lines": OPERAND.replace(
        "kind: Secret", "{{ if .A }}\nkind: ConfigMap\n{{ else }}\nkind: {{ .K }}\n{{ end }}"
    )
    + REPEATED,
    "first-column": OPERAND + f"data:\n{{{{ if .A }}}}\n  name: {VALUE}\n{{{{ end }}}}\n",
    "first-column-trimmed": OPERAND + f"data:\n{{{{- range .A }}}}\n  type: {VALUE}\n{{{{- end }}}}\n",
    "key-by-branch": OPERAND + f"{{{{ if .A }}}}data{{{{ else }}}}stringData{{{{ end }}}}:\n  name: {VALUE}\n",
    "separator-by-branch": OPERAND
    + f"{{{{ if .A }}}}\n---\n{{{{ end }}}}\nstringdata:\n  a: b\ndata:\n  b: {VALUE}!\n",
    "condition": OPERAND + f'data:\n{{{{ if eq .Password "{VALUE}" }}}}\n  a: b!\n{{{{ end }}}}\n',
    "raw-condition": OPERAND
    + f"data:\n{{{{ if eq .P `{VALUE * 9}` }}}}\n  a: YQ==\n{{{{ else }}}}\n  a: b!\n{{{{ end }}}}\n",
    "variable": f'{{{{ $p := "*{VALUE}" }}}}\n---\n' + OPERAND + "data:\n  a: {{ $p }}\n",
    "broken-variable": f"{{{{ $p := '{VALUE}' }}}}\n---\n" + OPERAND + "data:\n  a: {{ $p }}\n",
}


@pytest.mark.parametrize("name", TEMPLATES)
def test_no_format_shows_a_value_of_a_template(name):
    write(".", {"manifests/0.yaml": namespace(), "assets/a.yaml": TEMPLATES[name]})
    assert any(finding["origin"] == "operand" for finding in findings())
    for format in FORMATS:
        outcome = cli("--format", format)
        assert outcome.code < 2 and VALUE[:10] not in outcome.out + outcome.err, format


def test_a_condition_keeps_its_names_and_loses_its_constants():
    text = OPERAND + "data:\n{{ if eq .Pin2 4711 }}\n  a: b!\n{{ end }}\n"
    write(".", {"manifests/0.yaml": namespace(), "assets/a.yaml": text})
    assert [finding["when"] for finding in findings()] == ["`if eq .Pin2 <hidden>` holds (line 7)"]


def test_the_lines_of_a_config_map_are_shown():
    assert f"name: {VALUE}" in cli(write("manifests", [HEAD.replace("Secret", "ConfigMap") + REPEATED])).out


def test_a_number_is_a_value_too_and_the_key_is_named():
    text = cli(write("manifests", [HEAD + "stringData:\n  pin: 4711\n"])).out
    assert "stringData.pin" in text and "4711" not in text


def test_the_lines_that_name_a_secret_are_shown():
    text = cli(write("manifests", [HEAD.replace('"true"', "true") + f"data: {{a: {VALUE}}}"])).out
    assert f"{STANDALONE}: true" in text


def test_a_broken_install_config():
    write(".", {"manifests/0.yaml": namespace(), "i.yaml": f"baseDomain: a\npullSecret: !!int {VALUE}\n"})
    message = refusal("--install-config", "i.yaml")
    assert "i.yaml:2" in message and VALUE not in message

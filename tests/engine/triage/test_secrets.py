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
        json.dumps(obj("Secret", "a", NO_PROFILE, stringData={"password": VALUE})),
        json.dumps({"kind": "List", "items": [obj("Secret", "a", stringData={"password": VALUE})]}),
        json.dumps(obj("ConfigMap", "a", NO_PROFILE, data={"a": json.dumps({"auths": {"r": {"auth": VALUE}}})})),
    ],
    ids=range(15),
)
def test_no_format_shows_a_value(text):
    write("manifests", [text])
    assert findings("--select", "all")
    for flags in [*(("--format", name) for name in FORMATS), ("--diff", "--unsafe-fixes")]:
        outcome = cli("--select", "all", *flags)
        assert outcome.code < 2 and VALUE[:10] not in outcome.out + outcome.err, flags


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

"""Ignores in comments, and of sub-codes."""

import json

import pytest

from helpers import NS, brief, in_component, obj, refusal, write, write_payload
from samples import UNGATED_SECRETS, account

ONE, TWO = "error missing-capability one", "error missing-capability two"


def test_a_comment_covers_its_own_document():
    write("manifests", UNGATED_SECRETS)
    first, second = (json.dumps(secret) for secret in UNGATED_SECRETS["10.yaml"])
    write("manifests", {"10.yaml": f"# payload-lint: ignore[missing-capability] known\n---\n{first}\n---\n{second}\n"})
    assert brief() == [TWO]
    quoted = json.dumps(obj("Secret", "one", {"a": "# payload-lint: ignore[needs]"}, type="Opaque"))
    write("manifests", {"10.yaml": f"---\n{quoted}\n---\n{second} # payload-lint: ignore[needs, neds]\n"})
    assert brief() == [ONE, "warning unused-ignore -"]


STRAY_AND_MISSING = [obj("ClusterRole", "stray", namespace=NS), obj("Secret", "bare", namespace="", type="Opaque")]


def test_an_ignore_can_name_a_sub_code():
    left = ["error namespace-scope[missing] bare"]
    assert in_component(STRAY_AND_MISSING, "--ignore", "namespace-scope[stray]") == left
    comment = "# payload-lint: ignore[namespace-scope[stray], namespace-scope[missing]] known\n"
    found = in_component([comment + json.dumps(STRAY_AND_MISSING[0]), STRAY_AND_MISSING[1]])
    assert found == [*left, "warning unused-ignore[no-match] -"]
    write(".", {".payload-lint.yaml": "ignore: [{rule: 'namespace-scope[stray]', reason: known}]"})
    assert in_component(STRAY_AND_MISSING) == left


def test_an_unknown_sub_code_is_refused():
    write("manifests", STRAY_AND_MISSING)
    assert 'no sub-code "stary"; did you mean "stray"?' in refusal("--ignore", "namespace-scope[stary]")


@pytest.mark.parametrize(("ignored", "left"), [("one", "two"), ("two", "one")])
def test_an_ignore_takes_one_object_out_of_a_group(ignored, left):
    write_payload("p", [account(name="one"), account(name="two")])
    assert brief("p") == ["error missing-dependency one"]
    write(".", {".payload-lint.yaml": f"ignore: [{{rule: missing-dependency, name: {ignored}, reason: known}}]"})
    assert brief("p") == [f"error missing-dependency {left}"]

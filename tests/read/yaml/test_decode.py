"""The decoder sees what the CVO sees, with the C parser and with the pure one."""

import json
import random

import pytest

from helpers import ROOT, findings, namespace, write_payload
from mutations import EXCESSES
from payload_lint.model.manifest.loading import load_manifests
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml import events
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Dialect
from payload_lint.release.facts import Release


def source(data):
    return SourceFile("a.yaml", data, decoded=decode(data))


def objects_in(data):
    """The objects that the CVO of 5.0 loads from a file, or None if it refuses the file."""
    file = source(data)
    manifests, rejected = load_manifests([file], Release("5.0"), {file: 0})
    refused = rejected or any(problem.kind == "refused" for problem in file.decoded.problems)
    return None if refused else [manifest.body for manifest in manifests]


def typed(value):
    """As text, true differs from 1. Go has one kind of number."""
    return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True)


# Each case's `objects` is what ParseManifests of openshift/library-go, as the CVO vendors it, made of its `text`.
GO_CASES = json.loads((ROOT / "testdata/decoder/cases.json").read_text())


@pytest.mark.parametrize("name", GO_CASES)
def test_follows_the_rules_of_the_go_decoder(parser, name):
    ours, theirs = objects_in(GO_CASES[name]["text"].encode()), GO_CASES[name]["objects"]
    assert typed(ours) == typed(theirs)


def test_agrees_with_the_go_decoder_on_the_corpus(parser, shared):
    directory = shared / "acceptance/yaml"
    for name, verdict in json.loads((directory / "expected.json").read_text()).items():
        expected = None if verdict["error"] else [found["raw"] for found in verdict["objects"]]
        assert objects_in((directory / name).read_bytes()) == expected, name


SCALARS = {
    "Yes": True, "off": False, "N": False, "oN": "oN", "~": None, "017": 15, "0o17": 15, "0x_f": 15, "-0b11": -3,
    "08": 8, "1_0": 10, "2e2": 200, "2.50": 2.5, "-.5": -0.5, "1e999": "1e999", "4,5": "4,5", "1:30": "1:30",
    "2031-02-03": "2031-02-03", "!!str 7": "7", "!!int '7'": 7, "'no'": "no", '"\\\'"': "'", "'\\/'": "\\/",
    '"\\\\/"': "\\/", "[a://b:1, c]": ["a://b:1", "c"], "a\t b": "a\t b", "9" * 5000: "9" * 5000,
}  # fmt: skip


@pytest.mark.parametrize("text", SCALARS, ids=lambda text: text[:20])
def test_scalars(parser, text):
    value = decode(f"k: {text}\n".encode()).documents[0].value["k"]
    assert (value, type(value)) == (SCALARS[text], type(SCALARS[text]))


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        (b'a: 1\n---\nb: "\\/"\n', 3, "not an escape"),
        (b"a: 1\n--- !!map\nb: 2\n", 2, "follows the document separator"),
        (b"a: &x 1\n---\nb: *x\n", 3, 'anchor "x"'),
        (b"a: .NaN\n", 1, "no JSON form"),
        (b"a: 1\n~: 2\n", 2, "key is null"),
        (b"a: {{ .Image }}\n", 1, "template"),
        (b"a: 1\n<<: 3\n", 2, "<< needs a mapping"),
        (b"a: 1\nb: !!int x\n", 2, "!!int"),
        (b"a: 1\nb: \xfc\n", 2, "not valid UTF-8"),
        (b"a: 1\nb: \x07\n", 2, "U+0007"),
        (b'{"a": 1}\n{"b": 2}\n{"c": }', 3, "invalid JSON"),
        ("a: 1\n".encode("utf-16"), 2, "UTF-16"),
    ],
)
def test_refusals_name_the_line_and_cause(parser, data, line, words):
    (problem,) = decode(data).problems
    assert (problem.kind, problem.line) == ("refused", line)
    assert words in problem.message


@pytest.mark.parametrize("data", [b"a: 1\n...\nb: 2\n", b"a: 1\r---\rb: 2\r", b"# c\n{a: 1}\n{b: 2}\n"])
def test_content_after_the_first_document_is_lost(parser, data):
    documents, problems = decode(data)
    assert ([d.value for d in documents], [p.kind for p in problems]) == ([{"a": 1}], ["lost"])


def test_a_separator_with_a_comment_does_not_split_in_the_oldest_release():
    data = b"a: 1\n--- # next\nb: 2\n"
    assert len(decode(data).documents) == 2
    assert [problem.kind for problem in decode(data, Dialect(comments_separate=False)).problems] == ["lost"]


def test_repeated_keys_are_noted_but_overriding_a_merge_is_not(parser):
    (document,) = decode(b"a: &a {x: 1}\nb:\n- <<: *a\n  x: 2\n  y: 1\n  true: 2\n").documents
    assert document.repeated == (("b", 0, "true"),)
    assert decode(b'{"a": [{"b": 1, "b": 2}]}').documents[0].repeated == (("a", 0, "b"),)


@pytest.mark.parametrize(
    ("key", "merged"),
    [(b"!!merge <<", True), (b"!<tag:yaml.org,2002:merge> <<", True), (b'!!merge "<<"', True), (b'"<<"', False)],
)
def test_a_merge_key_may_have_its_tag(parser, key, merged):
    (document,) = decode(b"a: &a {x: 1}\nb:\n  " + key + b": *a\n").documents
    assert document.value["b"] == ({"x": 1} if merged else {"<<": {"x": 1}})


@pytest.mark.parametrize("name", EXCESSES)
def test_limits(parser, name):
    text, words = EXCESSES[name]
    documents, (problem,) = decode(text.encode())
    assert not documents and problem.kind == "unread" and words in problem.message


def test_the_deepest_allowed_document_is_linted():
    nested = {}
    for _ in range(195):
        nested = {"a": nested}
    found = findings(write_payload("p", [namespace(spec={"version": "0.0.1-snapshot", "a": nested})]))
    assert {finding["rule"] for finding in found} == {"unknown-field", "image-not-in-references"}


def test_both_parsers_read_real_manifests_alike(corpus, monkeypatch):
    small = [path for path in sorted(corpus.glob("repos/*/manifests/*.yaml")) if path.stat().st_size < 8000]
    contents = [path.read_bytes() for path in random.Random(1).sample(small, 120)]
    with_c = list(map(decode, contents))
    monkeypatch.setattr(events, "CParser", None)
    assert list(map(decode, contents)) == with_c

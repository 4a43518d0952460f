"""Parsing a repeated block only once gives what parsing everything does."""

import os
import random
from textwrap import indent

import pytest

from payload_lint.read.yaml import repeats
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import MAX_DEPTH, NEWEST
from payload_lint.read.yaml.repeats import Repeats

HEAD = "apiVersion: v1\nkind: CustomResourceDefinition\n"
BLOCK = """\
properties:
  colour:
    description: |+
      The colour.

    type: string
  shade:
    properties:
      size:
        enum: [1, 2.0, "3"]
        type: integer
    required:
    - size
"""
# What may stand in a line's way, and change where a block ends or what it means.
ODD_LINES = [
    *("", "# note", "\t", "- a", "- properties:", "? a", ": b", "...", "---", "%YAML 1.1", "%TAG !! tag:a,2000:"),
    *("a: |", "a: |+", "a: >2", "a: 'b", 'a: "b', "b'", 'b"', "a: {", "a: [", "}", "]", "a", "a: b", "properties:"),
    *("a: &x {b: 1}", "a: &x", "a: *x", "<<: *x", "<<: {colour: 1}", "colour: 1", "type: 1", "a: !!int '1'", "a: .inf"),
    *("a: b\rc: d", "a: b\x85c: d", "a: b\u2028c: d", "a: \x01", "a: [b:c]", 'a: "\\/"', "\ufeffa: b", "é: b"),
]


@pytest.fixture(autouse=True)
def _small_blocks_count(monkeypatch):
    monkeypatch.setattr(repeats, "_START_BYTES", 8)


def under(key, text=BLOCK):
    return f"{key}:\n{indent(text, '  ')}"


def alike(*texts):
    """The decoded files, having checked that they are the same as when each is parsed whole, key order included."""
    files = [text.encode() for text in texts]
    shared = Repeats(files)
    decoded = [decode(data, NEWEST, shared) for data in files]
    assert repr(decoded) == repr([decode(data, NEWEST, Repeats([])) for data in files]), texts
    return decoded


def test_a_repeat_is_built_once(parser):
    first, second = (one.documents[0].value for one in alike(HEAD + under("a") + under("b"), HEAD + under("c")))
    assert first["a"]["properties"]["shade"] is first["b"]["properties"]["shade"] is second["c"]["properties"]["shade"]


@pytest.mark.parametrize(
    "text",
    [
        f"b: |\n{indent(BLOCK, '  ')}",
        f"b: '\n{indent(BLOCK, '  ')}  '\n",
        f"b: {{\n{indent(BLOCK, '  ')}  }}\n",
        under("b") + "  # a comment\n    later: 1\n",
        under("b") + "    colour: twice\n",
        under("b") + under("b"),
        under("b", BLOCK.replace("type: string", "type: &x string")) + "c: *x\n",
        under("b").rstrip("\n"),
        under("b").replace("\n", "\r\n"),
        under("b") + "c: [\n",
    ],
)
def test_text_that_only_looks_like_a_repeat(parser, text):
    alike(HEAD + under("a") + text, HEAD + text + "\n" + text)


@pytest.mark.parametrize("spare", range(-6, 2))
def test_the_limit_of_depth_counts_what_is_around_a_repeat(spare):
    levels = MAX_DEPTH + spare
    opening = "".join(f"{' ' * level}k:\n" for level in range(levels - 1))
    block = indent(BLOCK, " " * levels)
    shallow, deep = alike(f"{HEAD}a:\n{block}", HEAD + opening + block)
    assert not shallow.problems and bool(deep.problems) == (spare > -5)


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", "4"))))
def test_odd_lines_anywhere(parser, seed):
    chance = random.Random(seed)

    def disturbed(text):
        lines = text.split("\n")
        for _ in range(chance.randrange(3)):
            lines.insert(chance.randrange(len(lines)), " " * chance.randrange(9) + chance.choice(ODD_LINES))
        return "\n".join(lines)

    for _ in range(60):
        block = disturbed(BLOCK)
        alike(*(disturbed(HEAD + under("a", block) + under("b", block)) for _ in range(2)))


def test_a_real_payload(corpus):
    alike(*(path.read_text() for path in sorted(corpus.glob("payloads/4.22/0000_10_*.yaml"))))

"""Placing a key by parsing only the lines around it gives what parsing the whole document does."""

import io
import random

import pytest
from ruamel.yaml import YAML

from helpers import crd, deployment
from mutations import paths
from payload_lint.read.yaml import indentation, positions
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import NEWEST

AWKWARD = """\
# first
apiVersion: v1
spec:   # why
  # name: not this
  text: |
    name: nor this
    - nor: this

  empty:
  name: this
  list:
  - name: a
    more:
    - - deep: 1
    -
      late: 2
    -   wide: 3
        also: 4
  # - name: b
  - plain
  - {name: c,
     flow: true}
  - name: d
  -odd: 1
  "quoted": {a: 1}
  a:b: 1
  a: 2
  yes: a boolean
  shared: &one
    name: e
  again: *one
  merged:
    <<: *one
    own: 1
  folded:
    some words
    that go on
  loose: "a quote
  whose: lines are not indented"
  é: {à: 1}
  last: 1
"""


def regions(data, wanted):
    layout = positions.Layout(data, NEWEST, decode(data))
    return [layout.find(chunk, path) for chunk, path in wanted]


def assert_alike(data, monkeypatch, most=None):
    decoded = decode(data)
    present = [(one.chunk, path) for one in decoded.documents for path in paths(one.value)]
    assert present
    if most:
        present = random.Random(1).sample(present, min(most, len(present)))
    wanted = present + [(chunk, (*path, step)) for chunk, path in present for step in ("absent", "name", 0, 9)]
    monkeypatch.setattr(indentation, "_SMALL", len(data) + 1)
    expected = regions(data, wanted)
    monkeypatch.setattr(indentation, "_SMALL", 0)
    assert dict(zip(wanted, regions(data, wanted), strict=True)) == dict(zip(wanted, expected, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        AWKWARD,
        AWKWARD.rstrip(),
        AWKWARD.replace("\n", "\r\n"),
        "\ufeff---\n" + AWKWARD,
        f"{AWKWARD}---\n{AWKWARD}...\n",
        AWKWARD + "  name: twice\n",
        "- a: 1\n  b: 2\n- c: 3\n",
        "\n  a:\n    b: 1\n  c: 2\n",
        '{\n"a": {\n"b": 1\n}\n}',
    ],
    ids=["plain", "unended", "crlf", "bom", "two", "repeated", "list", "indented", "json"],
)
def test_files_as_people_write_them(parser, text, monkeypatch):
    assert_alike(text.encode(), monkeypatch)


@pytest.mark.parametrize(("mapping", "sequence", "offset"), [(2, 2, 0), (2, 4, 2), (4, 4, 0), (3, 6, 1)])
def test_each_style_of_indentation(mapping, sequence, offset, monkeypatch):
    yaml, stream = YAML(), io.BytesIO()
    yaml.indent(mapping, sequence, offset)
    yaml.dump_all([deployment(), crd()], stream)
    assert_alike(stream.getvalue(), monkeypatch)


def test_real_crds(corpus, monkeypatch):
    files = sorted((corpus / "payloads/4.20").glob("*crd*.yaml"))
    for path in random.Random(1).sample(files, 20):
        assert_alike(path.read_bytes(), monkeypatch, most=100)


def test_only_the_lines_around_a_key_are_parsed(monkeypatch):
    fields = "".join(f"      field{number}:\n        type: string\n" for number in range(1000))
    data = f"kind: Lamp\nspec:\n  versions:\n  - name: v1\n    fields:\n{fields}".encode()
    parsed = []
    monkeypatch.setattr(
        positions, "parse", lambda text, use, parse=positions.parse: parsed.append(text) or parse(text, use)
    )
    (region,) = regions(data, [(0, ("spec", "versions", 0, "fields", "field500", "type"))])
    assert region.line == 1007
    assert parsed == ["      field500:\n        type: string\n"]

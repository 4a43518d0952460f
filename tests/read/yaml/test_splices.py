"""Which values an action that is alone on its line may add to."""

import pytest

from payload_lint.read.templates.unknowns import MORE
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Dialect

OPEN = {MORE: MORE}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a:\n  b: 1\n{{ .X | indent 2 }}\nc: 1\n", {"a": {"b": 1} | OPEN, "c": 1}),
        ("a:\n  b: 1\n  {{ .X }} # more\nc: 1\n", {"a": {"b": 1} | OPEN, "c": 1}),
        ("a:\n  b: c\n  {{- .X | nindent 2 }}\n", {"a": {"b": "c"} | OPEN}),
        ("a:\n  b:\n    c: 1\n{{ .X | indent 2 }}\n", {"a": {"b": {"c": 1}} | OPEN}),
        ("a:\n  b: c\n${X}\nd: 1\n", {"a": {"b": "c"} | OPEN, "d": 1} | OPEN),
        ("a:\n  b: 1\n${X}\n  c: 1\n", {"a": {"b": 1, "c": 1} | OPEN}),
        ("a:\n${X}\n- b\n", {"a": ["b", MORE]}),
        ("a: {{- .X | nindent 2 }}\n  b: 1\n", {"a": {"b": 1} | OPEN}),
        ("a:\n  {{ .X }}\nb: 1\n", {"a": MORE, "b": 1}),
        ("a:\n  b:\n  {{ .X }}\n", {"a": {"b": MORE} | OPEN}),
        ("a:\n- {{- .X | nindent 2 }}\n  b: 1\n", {"a": [{"b": 1} | OPEN]}),
        ("a: |\n{{ .X | indent 2 }}\nb: 1\n", {"a": MORE, "b": 1}),
        ("a: |\n  b\n${X}\n  c\nd: 1\n", {"a": f"b\n\nc\n\n{MORE}", "d": 1}),
        ("a: b-\n  {{- .X }}\n", {"a": f"b-\n{MORE}"} | OPEN),
        ('{"a": [\n1\n{{ .X }}\n], "b": [2]}', {"a": [1, MORE], "b": [2]}),
        ("a: &a {b: 1}\nc:\n  <<: *a\n  d: *a\n  {{ .X }}\n", {"a": {"b": 1}, "c": {"b": 1, "d": {"b": 1}} | OPEN}),
        ("{{ .X }}\n", MORE),
        ('a: 1\n---\n{{- include "x" . | nindent 0 }}\nb: 1\n', {"b": 1} | OPEN),
    ],
)
def test_what_is_marked(text, expected):
    documents, problems = decode(text.encode(), Dialect(operand=True))
    assert (documents[-1].value, problems) == (expected, [])


def test_line_ends_make_no_difference():
    text = "é:\n  b: 1\n{{ .X | indent 2 }}\nc:\n  {{ .Y }}\n"
    saved = [text, "\ufeff" + text.replace("\n", "\r\n")]
    first, second = (decode(one.encode(), Dialect(operand=True)) for one in saved)
    assert first == second and first.documents[0].value == {"é": {"b": 1} | OPEN, "c": MORE}

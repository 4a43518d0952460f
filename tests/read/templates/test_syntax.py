"""What Go's text/template parses, and what it refuses."""

import random

import pytest

from payload_lint.read.templates.rendering import Rendering
from payload_lint.read.templates.resolver import Resolver
from payload_lint.read.templates.syntax import TemplateError, UnknownFunction, parse
from payload_lint.read.templates.variants import cover


@pytest.mark.parametrize(
    "text",
    [
        "{{ . }}{{.A.B}}{{ $ }}{{ $.A }}{{-3}}{{- 3 -}}",
        "{{/* }} */}}{{- /* a */ -}}",
        "{{ f \"}}\" `\n}}` 'a' 1.5e3 true nil | g (h .A).B }}",
        "{{ $a := 1 }}{{ $a = 2 }}{{ $a }}",
        "{{ range $i, $v := .A }}{{ $i }}{{ $v.B }}{{ break }}{{ else }}{{ end }}",
        "{{ with $a := .A }}{{ else with .B }}{{ $a }}{{ end }}",
        '{{ define "a" }}{{ . }}{{ end }}{{ template "a" }}{{ template "a" . }}{{ block "b" . }}{{ end }}',
        "{{ if .A }}{{ else if .B }}{{ else }}{{ end }}",
    ],
)
def test_what_parses(text):
    assert parse(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ .A", "never closed"),
        ('{{ "a }}', "never closed"),
        ("{{ }}", "lacks its value"),
        ("{{ if }}{{ end }}", "lacks its value"),
        ("{{ | f }}", "lacks its value"),
        ("{{ if .A }}", '"if" has no "end"'),
        ("{{ end }}", '"end" has no block'),
        ("{{ else if .A }}", '"else" has no block'),
        ("{{ if .A }}{{ else }}{{ else }}{{ end }}", '"else" follows "else"'),
        ("{{ if .A }}{{ end .A }}", '".A" is not expected'),
        ("{{ $a }}", "$a is not defined"),
        ("{{ if .A }}{{ $a := 1 }}{{ end }}{{ $a }}", "$a is not defined"),
        ("{{ (f }}", "parentheses"),
        ("{{ f) }}", "parentheses"),
        ("{{ f 1, 2 }}", "not by commas"),
        ("{{ .A-b }}", '"-" is not expected'),
        ('{{ f"a" }}', "is not expected"),
        ("{{ 'ab' }}", "single quotes"),
        ('{{ "\\d" }}', "not an escape"),
        ("{{ .A | 3 }}", "piped into a constant"),
        ("{{ template . }}", "is not expected"),
    ],
)
def test_what_does_not(text, message):
    with pytest.raises(TemplateError) as caught:
        parse(text)
    assert message in str(caught.value) and not caught.value.beyond_us


@pytest.mark.parametrize(("call", "may_be_new"), [("shimmer", True), ("humanise", False), ("labels.pod", False)])
def test_a_function_that_is_not_defined(call, may_be_new):
    with pytest.raises(TemplateError) as caught:
        parse(f"{{{{ {call} }}}}", functions=["humanize"])
    assert isinstance(caught.value, UnknownFunction) == may_be_new


@pytest.mark.parametrize("text", ["{{ if .A }}" * 5000, "{{ " + "(" * 5000 + "1 }}", "{{ 1" + " | f" * 5000 + " }}"])
def test_deep_nesting_is_beyond_us(text):
    with pytest.raises(TemplateError) as caught:
        parse(text)
    assert caught.value.beyond_us


def test_any_text_is_refused_or_rendered():
    words = ["if", "else", "end", "range", "with", "$a", ":=", "=", ",", ".", ".A", "(", ")", "|", "eq", "not", "and"]
    words += ['"x"', "1", "index", "quote", "-", "}} a {{", "}}\n{{", "}}{{ end }}{{", "template"]
    chance, rendered = random.Random(1), 0
    for _ in range(5000):
        text = "{{ " + " ".join(chance.choices(words, k=chance.randint(1, 6))) + " }}"
        try:
            pieces = Resolver(text, parse(text)).pieces()
        except TemplateError:
            continue
        for assignment in cover(pieces).assignments:
            rendering = Rendering(text, pieces, assignment)
            assert all(0 <= rendering.start_in_source(n) < len(text) for n in range(len(rendering.output)))
            rendered += 1
    assert rendered > 100

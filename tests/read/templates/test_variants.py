"""The variants that a template is read as."""

import pytest

from payload_lint.read.templates.rendering import Rendering
from payload_lint.read.templates.resolver import Resolver
from payload_lint.read.templates.syntax import TemplateError, parse
from payload_lint.read.templates.unknowns import stand_in
from payload_lint.read.templates.variants import MOST_VARIANTS, cover

FIRST = "<.L.key>=<.L.item.A>;"


def variants(text):
    """With each unknown in angle brackets."""
    pieces = Resolver(text, parse(text)).pieces()
    outputs = (Rendering(text, pieces, assignment).output for assignment in cover(pieces).assignments)
    return sorted(output.translate(str.maketrans(stand_in(""), "<>")) for output in outputs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ if .A }}a{{ end }}{{ if .B }}b{{ else }}c{{ end }}", ["ab", "c"]),
        ("{{ if .A }}a{{ end }}{{ if not .A }}b{{ end }}", ["a", "b"]),
        ('{{ if eq .M "x" }}a{{ end }}{{ if ne .M "x" }}b{{ end }}', ["a", "b"]),
        ('{{ if eq "x" .M }}a{{ end }}{{ if eq .M "x" }}b{{ end }}', ["", "ab"]),
        ('{{ if eq .M "x" }}a{{ else if eq .M "y" }}b{{ end }}', ["a", "b"]),
        ('{{ if eq .M "x" }}a{{ else if eq .M "y" }}b{{ else }}c{{ end }}', ["a", "b", "c"]),
        ('{{ if eq .M "x" "y" }}a{{ end }}{{ if eq .M "y" }}b{{ end }}{{ if eq .M "x" }}c{{ end }}', ["ac", "ab"]),
        ("{{ if and .A .B }}a{{ end }}{{ if .A }}b{{ end }}", ["", "ab", "b"]),
        ("{{ if or .A .B }}a{{ else }}{{ if .B }}dead{{ end }}b{{ end }}", ["a", "b"]),
        ("{{ if gt .N 1 }}a{{ end }}{{ if gt .N 1 }}b{{ end }}", ["", "ab"]),
        ('{{ if index . "A" }}a{{ end }}{{ if .A }}b{{ end }}', ["", "ab"]),
        ("{{ $a := .A }}{{ if $a }}a{{ end }}{{ if $.A }}b{{ end }}", ["", "ab"]),
        ("{{ $a := false }}{{ if .B }}{{ $a = true }}{{ end }}{{ if $a }}a{{ else }}b{{ end }}", ["b", "a"]),
        ("{{ if false }}a{{ end }}b", ["b"]),
        ("{{ range $k, $v := .L }}{{ $k }}={{ $v.A }};{{ end }}", [FIRST, FIRST + "<.L.key2>=<.L.item2.A>;"]),
        ("{{ range .L }}a{{ else }}b{{ end }}", ["a", "aa", "b"]),
        ("{{ range $i, $_ := .L }}{{ if $i }},{{ end }}a{{ end }}", ["a", "a,a"]),
        ("{{ range $i, $_ := .L }}{{ if lt 0 $i }},{{ end }}a{{ end }}", ["a", "a,a"]),
        ("{{ range $i, $_ := .L }}a{{ if ne $i $.Last }},{{ end }}{{ end }}", ["a", "a,a"]),
        ("{{ range $i, $_ := .L }}a{{ if lt (add1 $i) (len $.L) }},{{ end }}{{ end }}", ["a", "a,a"]),
        ('{{ $s := "" }}{{ range .L }}{{ $s }}a{{ $s = "," }}{{ end }}', ["a", "a,a"]),
        ("{{ range .L }}a{{ break }}b{{ end }}", ["a"]),
        ('{{ define "a" }}x: {{ .B }}{{ end }}{{ template "a" .A }}', ["x: <.A.B>"]),
        ('{{ block "a" . }}{{ if .A }}a{{ end }}{{ end }}', ["", "a"]),
        ('{{ define "a" }}a: {{ template "a" }}{{ end }}{{ template "a" }}', ["a: <template_a>"]),
        ('{{ define "a" }}\n{{- .A -}}\n{{ end }}x: {{ template "a" . }}y', ["x: <.A>y"]),
        ("a: ${A:=b} ${C:-${D}}", ["a: <A> <C>"]),
        ("x {{ with .A }}{{ .B }}{{ else }}{{ .B }}{{ end }}", ["x <.A.B>", "x <.B>"]),
        ("a: {{ .A | quote }} {{ 1 | quote }} ${B-C} {{ f .A }}", ['a: <.A> "1" <B-C> <f_.A>']),
        ("a:\n  {{ .A | indent 2 }}\n${B}\nb: <injected>\nc: <b>x", ["a:\n  \n\nb: <injected>\nc: <b>x"]),
        ("a \n {{- .A -}} \n b", ["ab"]),
    ],
)
def test_variants(text, expected):
    assert variants(text) == sorted(expected)


def test_independent_conditions_need_only_two():
    assert len(variants("".join(f"{{{{ if .A{n} }}}}a{{{{ else }}}}b{{{{ end }}}}" for n in range(500)))) == 2


def test_branches_beyond_the_bound_are_named():
    text = "".join(f"{{{{ if eq .M {n} }}}}a{{{{ end }}}}" for n in range(1, MOST_VARIANTS + 4))
    coverage = cover(Resolver(text, parse(text)).pieces())
    assert (len(coverage.assignments), len(coverage.unchecked)) == (MOST_VARIANTS, 3)


def test_a_condition_that_takes_too_long_a_search_is_named():
    text = "{{ if not (or " + " ".join(f".A{n}" for n in range(30)) + ") }}a{{ end }}"
    assert len(cover(Resolver(text, parse(text)).pieces()).unchecked) == 1


def test_variables_cannot_blow_a_condition_up():
    doubling = "".join(f"{{{{ $a{n + 1} := and $a{n} $a{n} }}}}" for n in range(300))
    assert variants("{{ $a0 := .A }}" + doubling + "{{ if $a300 }}a{{ end }}") == ["", "a"]


@pytest.mark.parametrize(
    "text",
    [
        "{{ range .L }}" * 40 + "a" + "{{ end }}" * 40,
        "".join(f'{{{{ define "{n}" }}}}' + f'{{{{ template "{n + 1}" }}}}' * 2 + "{{ end }}" for n in range(60))
        + '{{ template "0" }}',
        "".join(f'{{{{ define "{n}" }}}}{{{{ template "{n + 1}" }}}}{{{{ end }}}}' for n in range(2000))
        + '{{ template "0" }}',
        "{{ range .L }}" + "{{ if .A }}{{ continue }}{{ end }}" * 2000 + "{{ end }}",
    ],
    ids=["loops", "doubling calls", "a chain of calls", "jumps"],
)
def test_a_template_that_unfolds_too_far_is_refused(text):
    with pytest.raises(TemplateError) as caught:
        variants(text)
    assert caught.value.beyond_us

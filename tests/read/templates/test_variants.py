"""The variants that a template is read as."""

import pytest

from payload_lint.read.templates.pieces import Resolver
from payload_lint.read.templates.rendering import Rendering
from payload_lint.read.templates.syntax import parse
from payload_lint.read.templates.unknowns import may_equal, stand_in
from payload_lint.read.templates.variants import MOST_VARIANTS, cover


def variants(text):
    """With each unknown in angle brackets."""
    pieces = Resolver(text).pieces(parse(text))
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
        ("{{ $a := false }}{{ if .B }}{{ $a = true }}{{ end }}{{ if $a }}a{{ else }}b{{ end }}", ["a", "b"]),
        ("{{ if false }}a{{ end }}b", ["b"]),
        ("{{ range $k, $v := .L }}{{ $k }}: {{ $v.A }} {{ . }}{{ end }}", ["<.L.key>: <.L.item.A> <.L.item>"]),
        ("{{ range .L }}a{{ else }}b{{ end }}", ["a", "b"]),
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
    coverage = cover(Resolver(text).pieces(parse(text)))
    assert (len(coverage.assignments), len(coverage.unchecked)) == (MOST_VARIANTS, 3)


def test_a_condition_that_takes_too_long_a_search_is_named():
    text = "{{ if not (or " + " ".join(f".A{n}" for n in range(30)) + ") }}a{{ end }}"
    assert len(cover(Resolver(text).pieces(parse(text))).unchecked) == 1


def test_variables_cannot_blow_a_condition_up():
    doubling = "".join(f"{{{{ $a{n + 1} := and $a{n} $a{n} }}}}" for n in range(300))
    assert variants("{{ $a0 := .A }}" + doubling + "{{ if $a300 }}a{{ end }}") == ["", "a"]


def test_what_a_text_with_an_unknown_may_be():
    loose = f"lamp-{stand_in('.A')}-tls"
    assert may_equal(loose, "lamp-a-tls") and may_equal("lamp-a-tls", loose) and may_equal("a", "a")
    assert not (may_equal(loose, "shade-a-tls") or may_equal(loose, "lamp-a") or may_equal("a", "ab"))

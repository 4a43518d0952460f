"""The Go templates in the CVO's own manifests, and which operands are templates."""

import pytest

from payload_lint.read.yaml.documents import Dialect, Refusal
from payload_lint.read.yaml.template import template_of

ALERT = "spec: {groups: [{rules: [{annotations: {summary: '%s'}}]}]}\n"


def test_templates():
    text = b"a: {{ .ClusterProfile }} {{- /* }} */ -}} !\n"
    text += b'{{ if eq .ClusterProfile "x" }}b{{ else }}c{{ end }}: {{ "{{ \\"d\\" }}" }}\n'
    assert render(text) == 'a: self-managed-high-availability!\nc: {{ "d" }}\n'


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (b"{{ $labels.x }}", "bad-template"),
        (b"{{ .Images }}", "bad-template"),
        (b"{{ if .ReleaseImage }}", "bad-template"),
        (b'{{ printf "%s" .ReleaseImage }}', "unknown"),
        (b"{{ if len .ReleaseImage }}{{ end }}", "unknown"),
    ],
)
def test_template_errors(text, kind):
    with pytest.raises(Refusal) as caught:
        render(text, template_has_images=False)
    assert caught.value.problem.kind == kind


@pytest.mark.parametrize(
    ("text", "is_template"),
    [
        ("a: {{ .Name }}\n", True),
        ("a: {{ .name }}\n", True),
        ('a: "x-{{ .Name }}"\n', True),
        ("{{ if true }}\na: b\n{{ end }}\n", True),
        ('a: x {{"{{"}} $value }}\n', True),
        ("a: |\n  b\nc: x{{ .Name }}\n", True),
        ("a: x-{{ .ExternalLB }}\n", True),
        ("a:\n  {{- if .onHost }}\n  b: c\n  {{- end }}\n", True),
        ("a: x {{ .Labels.pod }}\n", True),
        ("a: |\n  {{ .Name }}\n", True),
        ("# {{ if .A }}\na: b\n# {{ end }}\n", True),
        ('{"a": "{{ .Name }}"}', True),
        (ALERT % "{{ .Namespace }}", True),
        (ALERT % "{{ `{{ $value }}` }}", True),
        (ALERT % "{{ .Labels.pod }} {{ .Value }}", False),
        (ALERT % "{{ .Labels.pod }}{{ $value }}" + "c: d {{ $value }}\n", False),
        ("a: x {{ $labels.pod }} {{ $value | humanize }}\n", False),
        ("a: |\n  {{ .Name }}\n\n  {{ end }}\n", False),
        ("a: |\n  {{- if .A -}}\n  b\n  {{- end }}\n", False),
        ("a: x {{ $value }}\nb:\n\tc: d\n", False),
    ],
)
def test_braces_may_be_for_another_program(text, is_template):
    assert (template_of(text.encode(), Dialect(operand=True)) is not None) == is_template


@pytest.mark.parametrize("text", ['a: "{{ .Name }"\n', "a: b-{{ if .A }}c\n", "a: {{ .A }}\nb: c {{ $value }}\n"])
def test_a_broken_template_is_not_taken_for_text(text):
    with pytest.raises(Refusal):
        template_of(text.encode(), Dialect(operand=True))


def render(text, **dialect):
    return template_of(text, Dialect(template=True, **dialect)).variants[0].output

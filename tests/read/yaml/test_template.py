"""The Go templates in the CVO's own manifests."""

import pytest

from payload_lint.read.yaml.documents import Dialect, Refusal
from payload_lint.read.yaml.template import render


def test_templates():
    text = b"a: {{ .ClusterProfile }} {{- /* }} */ -}} !\n"
    text += b'{{ if eq .ClusterProfile "x" }}b{{ else }}c{{ end }}: {{ "{{ \\"d\\" }}" }}\n'
    output, layout = render(text, Dialect(template_has_images=False))
    assert output == b'a: self-managed-high-availability!\nc: {{ "d" }}\n'
    assert [len(line) for line in layout.splitlines()] == [len(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (b"{{ $labels.x }}", "bad-template"),
        (b"{{ .Images }}", "bad-template"),
        (b"{{ if .ReleaseImage }}", "bad-template"),
        (b"{{ range .X }}", "unknown"),
    ],
)
def test_template_errors(text, kind):
    with pytest.raises(Refusal) as caught:
        render(text, Dialect(template_has_images=False))
    assert caught.value.problem.kind == kind

"""Findings in templates, and operands in every command."""

import json
from pathlib import Path

import pytest

from helpers import cli, commit_all, findings, namespace, write

POD = """\
apiVersion: v1
kind: Pod
metadata:
  name: bulb-{{ .Suffix }}
  namespace: openshift-lamp
spec:
  containers:
  - name: bulb
    image: ${IMAGE}
"""


def in_template(text, *flags):
    write(".", {"assets/bulb.yaml": text})
    return findings("--release", "4.20", *flags)


def test_a_finding_is_on_the_templates_own_line_and_names_its_branch():
    (found,) = in_template(POD + "{{- if .A }}\n    tty: true\n{{- else }}\n{{/* é */}}    ttty: true\n{{- end }}\n")
    assert (found["line"], found["column"], found["origin"]) == (13, 16, "operand")
    assert (found["when"], found["evidence"]) == ("`if .A` does not hold (line 10)", "files")


def test_one_that_every_variant_has_is_reported_once():
    (found,) = in_template(POD + "{{- if .A }}\n  - {name: a, image: a}\n{{- end }}\n  - {name: b, image: b, tty: 1}\n")
    assert (found["severity"], found["blocks"], found["when"]) == ("error", "nothing", None)


def test_one_that_takes_a_combination_of_branches_is_not_proven():
    text = POD + "{{- if .A }}\n  - {name: a, image: a}\n{{- end }}\n  - {name: a, image: b}\n"
    (found,) = in_template(text)
    assert (found["severity"], found["when"]) == ("warning", "`if .A` holds (line 10)")


@pytest.mark.parametrize(
    "line",
    [
        "    tty: {{ .Tty }}",
        "    imagePullPolicy: ${POLICY}",
        "    {{ .Key }}: 1",
        "    args: [$(A)-{{ .B }}]",
        "    ports: [{containerPort: {{ .Port }}, name: {{ .Name }}}]",
        "  tolerations: [{operator: {{ .Operator }}}]",
        "  priorityClassName: <injected>",
        "  terminationGracePeriodSeconds: ${GRACE:=30}",
        '    securityContext: {{ template "context" . }}',
        "    imagePullPolicy: to-be-replaced",
        "    tty: set by the operator",
        "    volumeMounts: [{name: a, mountPath: /a}]\n  volumes:\n{{ toYaml .Volumes | indent 2 }}",
    ],
)
def test_an_unknown_value_draws_nothing(line):
    assert in_template(f"{POD}{line}\n") == []


def test_but_its_misspelt_key_does():
    assert [found["rule"] for found in in_template(POD + "    ttty: {{ .Tty }}\n")] == ["unknown-field"]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("{{ if .A }}\n", ("error", "syntax", 10)),
        ("    args: [{{ $labels.pod }}]\n", ("error", "syntax", 10)),
        ("    tty: true\n    stdin: true\n   workingDir: /\n", ("error", "syntax", 12)),
        ("\ttty: true\n", ("error", "syntax", 10)),
        ("    args:\n    - ${A}\n   tty: true\n", ("error", "syntax", 12)),
        ("    env:\n    - ${A}\n      value: a\n", ("warning", "unsupported-template", 12)),
        ("      tty: true\n", ("error", "syntax", 10)),
        ("{{ .Lines | indent 4 }}\n\ttty: true\n", ("error", "syntax", 11)),
        ("{{ .Lines | indent 4 }}\n   tty: true\n", ("error", "syntax", 11)),
        ("{{ .Lines | indent 4 }}\n      tty: true\n", ("warning", "unsupported-template", 11)),
        ("    tty: true\n    {{ .Lines }} stdin\n", ("warning", "unsupported-template", 12)),
        (
            "".join(f"{{{{ if eq .M {n} }}}}#\n{{{{ end }}}}" for n in range(1, 20)),
            ("warning", "unsupported-template", 26),
        ),
    ],
)
def test_a_template_that_cannot_be_read(rest, expected):
    assert [(found["severity"], found["code"], found["line"]) for found in in_template(POD + rest)] == [expected]


def test_an_item_of_a_list_is_found_where_it_stands():
    item = "- {apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, %s: {}}\n"
    (found,) = in_template("apiVersion: v1\nkind: List\nitems:\n" + item % ("a", "data") + item % ("b", "datta"))
    assert (found["line"], found["object"]["name"], found["fix"]) == (5, "b", None)


def test_an_inline_ignore_covers_its_object_in_every_variant():
    first = "{{ if .A }}\napiVersion: v1\nkind: Secret\nmetadata: {name: a}\n---\n{{ end }}\n"
    ignored = "# payload-lint: ignore[unknown-field]\n" + POD + "{{ if not .A }}\n    ttty: true\n{{ end }}\n"
    assert in_template(first + ignored) == []


def test_a_baseline_and_since():
    write(".", {"manifests/00.yaml": namespace()})
    assert in_template(POD + "    ttty: true\n") and cli("--write-baseline", "known.json").code == 0
    commit_all()
    write("../other", {"manifests/00.yaml": namespace(), "assets/bulb.yaml": POD + "    ttty: true\n"})
    text = "# moved\n" + POD + "    ttty: true\n    stdn: true\n"
    for flags in (("--baseline", "known.json"), ("--since", "HEAD"), ("--since", "../other")):
        assert [found["line"] for found in in_template(text, *flags)] == [12]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "{{ if .A }}{{ else }}\n    ttty: {{ .Tty }}\n{{ end }}\n",
            "{{ if .A }}{{ else }}\n    tty: {{ .Tty }}\n{{ end }}\n",
        ),
        ("    env: [{name: A, value: 1}]\n", '    env: [{name: A, value: "1"}]\n'),
        (
            "{{ range .L }}\n  - {name: {{ . }}, ttty: true}\n{{ end }}\n",
            "{{ range .L }}\n  - {name: {{ . }}, tty: true}\n{{ end }}\n",
        ),
        ("    ttty: true\n{{ if not .A }}{{ else }}\n    tty: false\n{{ end }}\n",) * 2,
        ("    hostname: {{ .Host }}\n    tty: true\n",) * 2,
        ("{{ if .A }}\n    hostname: a\n{{ end }}\n  hostPID: true\n",) * 2,
    ],
)
def test_a_fix_touches_no_action(before, after):
    assert in_template(POD + before)
    cli("--fix", "--unsafe-fixes")
    assert Path("assets/bulb.yaml").read_text() == POD + after


def test_a_generated_operand_is_not_edited():
    write(".", {"assets/generated/bulb.yaml": POD + "    ttty: true\n"})
    assert "is generated" in cli("--fix", "--unsafe-fixes").err


def test_diff_why_and_plan():
    branch = "{{ if .A }}\n    tty: true\n{{ else }}\n    stdin: %s\n{{ end }}\n"
    other = "apiVersion: v1\nkind: Secret\nmetadata: {name: %s}\n"
    write(".", {"manifests/00.yaml": namespace(), "assets/a.yaml": POD + branch % "true", "assets/b.yaml": other % "b"})
    commit_all()
    write(".", {"assets/a.yaml": POD + branch % "false", "assets/b.yaml": other % "c"})
    changes = json.loads(cli("diff", "HEAD", "--format", "json").out)["changes"]
    assert [(change["change"], change["origin"], len(change["fields"])) for change in changes] == [
        ("dropped", "operand", 0),
        ("added", "operand", 0),
        ("modified", "operand", 1),
    ]
    assert "An operand: its operator may apply it" in cli("why", "Secret/c").out
    assert "Secret" not in cli("plan").out


@pytest.mark.parametrize("name", ["text", "json", "sarif", "junit", "github", "html"])
def test_every_format_has_the_branch(name):
    in_template(POD + "{{ if .Bright }}\n    ttty: true\n{{ end }}\n")
    assert "if .Bright" in cli("--format", name).out


def when(name, line):
    return f"{{{{- if .{name} }}}}\n{line}\n{{{{- end }}}}\n"


def test_a_clash_between_two_separate_branches_is_not_proven():
    container = "  - {name: a, image: a}"
    (found,) = in_template(POD + when("OnAWS", container) + when("OnAzure", container))
    assert (found["severity"], found["evidence"]) == ("warning", "guess")
    (found,) = in_template(POD + when("OnAWS", container) + when("OnAWS", container))
    assert found["severity"] == "error"


def test_a_wrong_value_in_a_branch_is_proven_whatever_other_branches_there_are():
    (found,) = in_template(POD + when("A", "    tty: true") + when("B", "    stdin: 1"))
    assert found["severity"] == "error"


def test_a_key_that_two_separate_branches_set_is_a_note():
    (found,) = in_template(POD + when("A", "    tty: true") + when("B", "    tty: false"))
    assert (found["severity"], found["when"]) == ("note", "`if .B` holds (line 13) and `if .A` holds (line 10)")
    (found,) = in_template(POD + when("A", "    stdin: true") + when("B", "    tty: true\n    tty: false"))
    assert found["severity"] == "warning"


def test_a_value_that_starts_a_line_of_its_own_does_not_run_into_its_key():
    assert in_template(POD + "    resources: {{- toYaml .Limits | nindent 6 }}\n    tty: true\n") == []


@pytest.mark.parametrize(
    "rest",
    [
        "    env: {name: A, value: {{ .Value }}}\n",
        "    ports:\n    - containerPort: eighty\n{{ toYaml .Ports | indent 4 }}\n",
        "    imagePullPolicy: Sometimes\n${MORE}\n",
        "    imagePullPolicy: IF_NOT_PRESENT\n",
        "    ports: [{containerPort: ${PORT}, protocol: TCPP}]\n",
        "    imagePullPolicy: Sometimes-${WHEN}\n",
        "    env: a-${B}\n",
        '  nodeSelector: {"a b": {{ .Value }}}\n',
        '  nodeSelector: {kubernetes.io/hostname: "a b-{{ .Value }}"}\n',
        "  nodeSelector:\n    {{ .Key }}: [a]\n",
    ],
)
def test_a_fault_that_holds_whatever_the_unknown_is(rest):
    assert [found["severity"] for found in in_template(POD + rest, "--select", "invalid-field")] == ["error"]


def test_an_else_names_every_test_before_it():
    (found,) = in_template(POD + "{{ if .A }}\n{{ else if .B }}\n{{ else }}\n    ttty: true\n{{ end }}\n")
    assert found["when"] == "`if .A` does not hold (line 10) and `if .B` does not hold (line 11)"


@pytest.mark.parametrize(
    ("rest", "lines"),
    [
        ("{{ if .A }}\n    tty: 1\n{{ else }}\n    tty: 1\n{{ end }}\n", [11, 13]),
        ("    ttty: {{ if .A }}1{{ else }}2{{ end }}\n", [10]),
        ("{{ range .L }}\n  - {name: {{ . }}, tty: 1}\n{{ end }}\n", [11]),
    ],
)
def test_one_that_is_in_every_branch_names_none(rest, lines):
    assert [(found["line"], found["when"]) for found in in_template(POD + rest)] == [(line, None) for line in lines]


def test_findings_that_are_merged_keep_their_own_branches():
    (found,) = in_template(
        POD + when("A", "    ttty: true") + "  - name: b\n    image: b\n" + when("B", "    ttty: true")
    )
    assert "`if .A`" in found["when"] and "when `if .B` holds" in found["related"][0]["message"]


def test_one_in_a_later_round_of_a_loop():
    loop = "{{ range $i, $_ := .L }}\n  - name: {{ . }}\n{{ if $i }}\n    tty: 1\n{{ end }}\n{{ end }}\n"
    (found,) = in_template(POD + loop)
    assert found["severity"] == "error" and "`range $i, $_ := .L` has a later round (line 10)" in found["when"]


def test_one_in_both_rounds_is_reported_once():
    loop = "{{ range .L }}\n  - name: {{ . }}\n{{ if .A }}\n    tty: 1\n{{ end }}\n{{ end }}\n"
    assert [found["line"] for found in in_template(POD + loop)] == [13]


@pytest.mark.parametrize(
    "around",
    [
        '{{ define "pod" }}\n%s{{ end }}\n',
        '{{ block "pod" . }}\n%s{{ end }}\n',
        '{{ define "pod" }}\n%s{{ end }}\n{{ if .A }}{{ template "pod" . }}{{ end }}\n',
    ],
)
def test_an_object_in_a_named_template_is_checked(around):
    (found,) = in_template(around % f"{POD}    tty: 1\n")
    assert (found["severity"], found["line"]) == ("error", 11)


@pytest.mark.parametrize(
    "text",
    [
        POD.replace("Pod", "{{ .Kind }}"),
        POD + '---\n{{ include "other" . }}\n',
        "apiVersion: v1\nkind: List\nitems: ${ITEMS}\n",
    ],
)
def test_a_document_that_only_the_operator_knows_is_named(text):
    assert [(found["severity"], found["code"]) for found in in_template(text)] == [("note", "unknown-object")]


def test_bad_json_is_not_blamed_on_a_placeholder():
    text = '{"apiVersion": "v1", "kind": "Service",\n"spec": {"ports": ${PORTS}},\n"metadata": {} "status": {}}\n'
    assert [(found["severity"], found["line"]) for found in in_template(text)] == [("error", 3)]


def test_a_call_of_fail_adds_no_document():
    assert in_template('{{ if .A }}\n{{ fail "no" }}\n{{ end }}\n---\n' + POD) == []


def test_a_file_with_two_names_is_fixed_once():
    in_template(POD + "    env: [{name: A, value: 1}]\n")
    Path("assets/other.yaml").symlink_to("bulb.yaml")
    assert "Fixed 1 finding in 1 file" in cli("--fix").err
    assert 'value: "1"' in Path("assets/bulb.yaml").read_text() and Path("assets/other.yaml").is_symlink()

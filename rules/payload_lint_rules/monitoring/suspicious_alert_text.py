"""The rule `suspicious-alert-text`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Payload, Release, rule
from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.labels import is_small, labels_of
from payload_lint.model.prometheus.templates import template_error
from payload_lint.read.templates.strings import STRING
from payload_lint.read.templates.syntax import ACTION
from payload_lint_rules.monitoring.prometheus_rules import Mistake, PrometheusEntry, entries

STRAY_DOLLAR = re.compile(r"\$\{\{")
BARE_VARIABLE = re.compile(r"\$(?:labels\.\w+|value\b)")
WRONG_FIELD = re.compile(r"(?<![\w)$])\.(labels|value|externalLabels)\b")
OWN_LABEL = re.compile(r"\$labels\.(\w+)")
LABEL_OF_DOT = re.compile(r"(?<![\w)])\.Labels\.(\w+)")
NODE_NAME = re.compile(r"\bip(?:-[0-9]{1,3}){4}\b")

CODES = {
    "not-a-template": Code(
        "Text that is meant as a template is printed as it stands.",
        effect="the text will not show the value that was meant",
    ),
    "lost-label": Code(
        "It prints a label that the expression has aggregated away.",
        effect="the text will have a blank where the label should be",
    ),
    "changing-label": Code(
        "A label holds `$value`, so each evaluation starts a new alert.",
        effect="the alert may never stay pending long enough to fire, and each value makes a new alert",
    ),
    "literal-node": Code(
        "It names one node of some test cluster.", effect="every alert will name that node, whichever it is about"
    ),
}


@rule("suspicious-alert-text", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def suspicious_alert_text(payload: Payload) -> Iterator[Finding]:
    """A label or an annotation of an alert that will not print what was meant.

    Nobody sees it until the alert fires, and then it is all that an administrator has to go on.

    ```diff
     # manifests/05_alerts.yaml
     apiVersion: monitoring.coreos.com/v1
     kind: PrometheusRule
     metadata: {name: lamp, namespace: openshift-monitoring}
     spec:
       groups:
       - name: lamp
         rules:
         - alert: LampDark
    -      expr: max(lamp_lit) == 0
    +      expr: max by (room) (lamp_lit) == 0
           annotations: {summary: "It is dark in {{ $labels.room }}."}
    ```
    """
    for entry in entries(payload):
        for at in entry.texts:
            for mistake in dict.fromkeys(_mistakes(at, entry, payload.release)):
                yield mistake.finding(at, f'the {at.path[-1]} of "{entry.name}"', entry)


def _mistakes(at: Field, entry: PrometheusEntry, release: Release) -> Iterator[Mistake]:
    for node in NODE_NAME.findall(at.text)[:1]:
        yield Mistake(
            "literal-node", node, f"names the node {node}", "print the label of the node that the alert is about"
        )
    if ("$" not in at.text and "{{" not in at.text) or template_error(at.text, release):
        return
    actions = " ".join(ACTION.findall(at.text))
    yield from _printed_as_written(at.text, actions)
    if at.path[-2] == "labels" and "$value" in actions and not re.search(r"\bif\b", actions) and entry.at["for"]:
        fault = "holds $value, so the alert starts afresh whenever that changes"
        yield Mistake("changing-label", "$value", fault, "move it to an annotation")
    used = OWN_LABEL.findall(actions)
    if not re.search(r"\b(?:range|with)\b", actions):  # inside these, the dot is something other than the alert
        used += LABEL_OF_DOT.findall(actions)
    tree = parse(entry.at["expr"].text, release).tree if used else None
    if tree is not None and is_small(tree):
        for label in filter(labels_of(tree).lacks, used):
            fault = f"prints the label {label}, which its expression does not keep"
            yield Mistake("lost-label", label, fault, "keep the label, or do not print it")


def _printed_as_written(text: str, actions: str) -> Iterator[Mistake]:
    if STRAY_DOLLAR.search(text):
        fault = "has a dollar sign before {{, which is printed"
        yield Mistake("not-a-template", "${{", fault, "remove the dollar sign", cause="${{")
    for variable in BARE_VARIABLE.findall(ACTION.sub("", text))[:1]:
        yield Mistake("not-a-template", variable, f"has {variable} outside {{{{ }}}}", "put it in double braces")
    for name in WRONG_FIELD.findall(re.sub(STRING, "", actions))[:1]:
        yield Mistake(
            "not-a-template", f".{name}", f"has the field .{name}, which does not exist", f"write ${name}", cause=name
        )

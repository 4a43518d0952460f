"""The rule `suspicious-alert-text`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Payload, rule
from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.labels import Labels, is_small, labels_of
from payload_lint.model.prometheus.templates import ACTION, template_error
from payload_lint.model.prometheus.tokens import STRING
from payload_lint_rules.monitoring.prometheus_rules import Entry, entries

STRAY_DOLLAR = re.compile(r"\$\{\{")
BARE_VARIABLE = re.compile(r"\$(?:labels\.\w+|value\b)")
WRONG_FIELD = re.compile(r"(?<![\w)$])\.(labels|value|externalLabels)\b")
LABEL_USE = re.compile(r"(?:\$labels|(?<![\w)])\.Labels)\.(\w+)")
NODE_NAME = re.compile(r"\bip(?:-[0-9]{1,3}){4}\b")

CODES = {
    "not-a-template": Code("Text that is meant as a template is printed as it stands."),
    "lost-label": Code("It prints a label that the expression has aggregated away."),
    "changing-label": Code("A label holds `$value`, so each evaluation starts a new alert."),
    "literal-node": Code("It names one node of some test cluster."),
}


@rule("suspicious-alert-text", "warning", codes=CODES)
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
            for code, fault, remedy in dict.fromkeys(_faults(at, entry, payload)):
                yield Finding(
                    at,
                    f'the {at.path[-1]} of "{entry.name}" {fault}',
                    code=code,
                    remedy=remedy,
                    fingerprint=f"{entry.name}: {fault}",
                    cause=f"{entry.manifest} {remedy}",
                )


def _faults(at: Field, entry: Entry, payload: Payload) -> Iterator[tuple[str, str, str]]:
    if match := NODE_NAME.search(at.text):
        yield "literal-node", f"names the node {match[0]}", "print the label of the node that the alert is about"
    if ("$" not in at.text and "{{" not in at.text) or template_error(at.text, payload.release):
        return
    actions = " ".join(ACTION.findall(at.text))
    if STRAY_DOLLAR.search(at.text):
        yield "not-a-template", "has a dollar sign before {{, which is printed", "remove the dollar sign"
    if match := BARE_VARIABLE.search(ACTION.sub("", at.text)):
        yield "not-a-template", f"has {match[0]} outside {{{{ }}}}", "put it in double braces"
    if match := WRONG_FIELD.search(re.sub(STRING, "", actions)):
        yield "not-a-template", f"has the field .{match[1]}, which does not exist", f"write ${match[1]}"
    if at.path[-2] == "labels" and "$value" in actions and not re.search(r"\bif\b", actions) and entry.at["for"]:
        yield (
            "changing-label",
            "holds $value, so the alert starts afresh whenever that changes",
            "move it to an annotation",
        )
    if used := LABEL_USE.findall(actions):
        tree = parse(entry.at["expr"].text, payload.release).tree
        labels = labels_of(tree) if tree is not None and is_small(tree) else Labels()
        for label in (label for label in used if labels.lacks(label)):
            yield (
                "lost-label",
                f"prints the label {label}, which its expression does not keep",
                "keep the label, or do not print it",
            )

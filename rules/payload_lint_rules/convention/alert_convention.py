"""The rule `alert-convention`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Payload, Release, rule
from payload_lint.model.manifest.answers import NO
from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.labels import is_small, labels_of
from payload_lint.read.templates.syntax import ACTION
from payload_lint.read.templates.unknowns import holds_unknown
from payload_lint_rules.monitoring.prometheus_rules import PrometheusEntry, entries

GITHUB_FILE = re.compile(r"https://github\.com/[\w.-]+/(?!blob/|tree/)[\w.-]+/(?:blob|tree)/.+\.md(?:#\S*)?")
CODES = {
    "name": Code(
        "The name is not in CamelCase.",
        effect="it will stand out among the platform's alerts, and be harder to search for",
        remedy="write the name in CamelCase",
    ),
    "severity": Code(
        "The severity is absent or unknown.",
        in_openshift_ci=True,
        effect="Alertmanager's routes and the console will not know how urgent it is",
        remedy="label it with a severity of critical, warning or info",
    ),
    "namespace": Code(
        "It has no namespace label.",
        effect="it cannot be routed or silenced by namespace",
        remedy="add a namespace label, or keep that of the series",
    ),
    "summary": Code(
        "It has no summary.",
        in_openshift_ci=True,
        effect="the console will list it with no explanation",
        remedy="add a summary annotation",
    ),
    "description": Code(
        "It has no description.",
        in_openshift_ci=True,
        effect="whoever is paged will not learn what is wrong",
        remedy="add a description annotation",
    ),
    "runbook": Code(
        "Its runbook is absent, or is not an HTTP URL.",
        in_openshift_ci=True,
        effect="whoever is paged will have no steps to follow",
        remedy="add a runbook_url annotation that starts with https://",
    ),
    "runbook-path": Code(
        "The address of its runbook on GitHub names no repository or no file.",
        effect="the link will lead to no runbook",
        remedy="give the address of the runbook's file",
    ),
    "pod-labels": Code(
        "It keeps the labels of the scraped pod, so a restart resets it.",
        effect="each restart of the scraped pod will reset it",
        remedy="aggregate by the labels that matter",
    ),
    "record-name": Code(
        "A recording rule is not named `level:metric:operations`, or ends as a counter does.",
        effect="readers cannot tell what the series aggregates",
        remedy="name it level:metric:operations",
    ),
}


@rule("alert-convention", "note", default=False, codes=CODES, origins=("payload", "operand"))
def alert_convention(payload: Payload) -> Iterator[Finding]:
    """An alert without the severity, texts or runbook that the console and support rely on.

    It needs a CamelCase name, a `severity` of `critical`, `warning` or `info`, a `summary` and a `description`. A
    critical alert needs a `runbook_url`, and any such URL is HTTP or HTTPS. One whose expression aggregates the
    namespace away needs a `namespace` label. One that keeps `pod` and `instance`, and is not about a pod, starts
    afresh whenever the exporter restarts.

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
           expr: max by (namespace) (lamp_lit) == 0
           labels: {severity: warning}
    -      annotations: {message: The lamp is dark.}
    +      annotations: {summary: The lamp is dark., description: It has given no light for an hour.}
    ```
    """
    for entry in entries(payload):
        for code, lacking in _lacking(entry.at):
            message = f'the alert "{entry.name}" lacks {lacking}'
            yield Finding(entry.at["alert"], message, code=code, fingerprint=f"{entry.name}: {code}")
        for code, at, fault in _record(entry) if entry.at["record"].is_set else _alert(entry, payload.release):
            yield Finding(at, f'the rule "{entry.name}" {fault}', code=code, fingerprint=f"{entry.name}: {code}")


def _lacking(alert: Field) -> Iterator[tuple[str, str]]:
    if not alert["alert"].text or alert["record"].is_set:
        return
    texts, severity = alert["annotations"], alert["labels"]["severity"].text
    runbook = texts["runbook_url"].text
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]*", alert["alert"].text) and not alert["alert"].is_unknown:
        yield "name", "a CamelCase name"
    if alert["labels"]["severity"].equals("critical", "warning", "info") is NO:
        yield "severity", "a severity of critical, warning or info"
    if not alert["labels"]["namespace"] and _drops_namespace(alert["expr"].known_text):
        yield "namespace", "a namespace label"
    if not texts["summary"]:
        yield "summary", "a summary"
    if not texts["description"]:
        yield "description", "a description"
    if texts["runbook_url"].is_unknown:
        return
    if (runbook or severity == "critical") and not runbook.startswith(("http://", "https://")):
        yield "runbook", "an HTTP runbook_url"


def _alert(entry: PrometheusEntry, release: Release) -> Iterator[tuple[str, Field, str]]:
    runbook, expression = entry.at["annotations"]["runbook_url"], entry.at["expr"]
    if runbook.known_text.startswith("https://github.com/") and not GITHUB_FILE.fullmatch(runbook.text.strip()):
        yield "runbook-path", runbook, "has a runbook_url that is not that of a file in a repository"
    tree = parse(expression.text, release).tree
    if tree is None or entry.at["record"] or not is_small(tree):
        return
    labels = labels_of(tree)
    keeps_them = labels.only is None and not (labels.lacks("pod") and labels.lacks("instance"))
    actions = " ".join(ACTION.findall(" ".join(at.text for at in entry.texts)))
    has_unknown_text = holds_unknown([entry.at["labels"].value, entry.at["annotations"].value])
    if keeps_them and not has_unknown_text and not re.search(r"\b(?:pod|instance)\b", actions):
        yield "pod-labels", expression, "keeps the labels pod and instance"


def _record(entry: PrometheusEntry) -> Iterator[tuple[str, Field, str]]:
    if entry.at["record"].is_unknown or entry.at["expr"].is_unknown:
        return
    if ":" not in entry.name:
        yield "record-name", entry.at["record"], "is not named level:metric:operations"
    elif re.search("[:_]total$", entry.name) and not re.search("_(?:total|count|sum)", entry.at["expr"].text):
        yield "record-name", entry.at["record"], "ends in total, which is kept for counters"


def _drops_namespace(expression: str) -> bool:
    aggregates = re.search(r"\b(?:sum|count|min|max|avg|absent|vector)\s*(?:\(|by\b)", expression)
    return aggregates is not None and "namespace" not in expression

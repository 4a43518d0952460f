"""The rule `alert-convention`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Payload, Release, rule
from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.labels import is_small, labels_of
from payload_lint.model.prometheus.templates import ACTION
from payload_lint_rules.monitoring.prometheus_rules import Entry, entries

GITHUB_FILE = re.compile(r"https://github\.com/[\w.-]+/(?!blob/|tree/)[\w.-]+/(?:blob|tree)/.+\.md(?:#\S*)?")
CODES = {
    "name": Code("The name is not in CamelCase."),
    "severity": Code("The severity is absent or unknown."),
    "namespace": Code("It has no namespace label."),
    "summary": Code("It has no summary."),
    "description": Code("It has no description."),
    "runbook": Code("Its runbook is absent, or is not an HTTP URL."),
    "runbook-path": Code("The address of its runbook on GitHub names no repository or no file."),
    "pod-labels": Code("It keeps the labels of the scraped pod, so a restart resets it."),
    "record-name": Code("A recording rule is not named `level:metric:operations`, or ends as a counter does."),
}


@rule("alert-convention", "note", default=False, codes=CODES)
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
    for manifest in payload.of_kind("PrometheusRule"):
        for alert in (entry for group in manifest["spec"]["groups"] for entry in group["rules"] if entry["alert"].text):
            name, texts, severity = alert["alert"].text, alert["annotations"], alert["labels"]["severity"].text
            runbook = texts["runbook_url"].text
            wants = {
                ("name", "a CamelCase name"): not re.fullmatch(r"[A-Z][A-Za-z0-9]*", name),
                ("severity", "a severity of critical, warning or info"): severity
                not in ("critical", "warning", "info"),
                ("namespace", "a namespace label"): not alert["labels"]["namespace"]
                and _drops_namespace(alert["expr"].text),
                ("summary", "a summary"): not texts["summary"],
                ("description", "a description"): not texts["description"],
                ("runbook", "an HTTP runbook_url"): (runbook or severity == "critical")
                and not runbook.startswith(("http://", "https://")),
            }
            for code, lacking in (want for want, unmet in wants.items() if unmet):
                yield Finding(
                    alert["alert"], f'the alert "{name}" lacks {lacking}', code=code, fingerprint=f"{name}: {lacking}"
                )
    for entry in entries(payload):
        for code, at, fault in _record(entry) if entry.at["record"] else _alert(entry, payload.release):
            yield Finding(at, f'the rule "{entry.name}" {fault}', code=code, fingerprint=f"{entry.name}: {code}")


def _alert(entry: Entry, release: Release) -> Iterator[tuple[str, Field, str]]:
    runbook, expression = entry.at["annotations"]["runbook_url"], entry.at["expr"]
    if runbook.text.startswith("https://github.com/") and not GITHUB_FILE.fullmatch(runbook.text.strip()):
        yield "runbook-path", runbook, "has a runbook_url that is not that of a file in a repository"
    tree = parse(expression.text, release).tree
    if tree is not None and is_small(tree) and (labels := labels_of(tree)).only is None:
        about_them = re.search(
            r"\b(?:pod|instance)\b", " ".join(ACTION.findall(" ".join(at.text for at in entry.texts)))
        )
        if not about_them and not (labels.lacks("pod") and labels.lacks("instance")):
            yield "pod-labels", expression, "keeps the labels pod and instance; aggregate by the labels that matter"


def _record(entry: Entry) -> Iterator[tuple[str, Field, str]]:
    if ":" not in entry.name:
        yield "record-name", entry.at["record"], "is not named level:metric:operations"
    elif re.search("[:_]total$", entry.name) and not re.search("_(?:total|count|sum)", entry.at["expr"].text):
        yield "record-name", entry.at["record"], "ends in total, which is kept for counters"


def _drops_namespace(expression: str) -> bool:
    aggregates = re.search(r"\b(?:sum|count|min|max|avg|absent|vector)\s*(?:\(|by\b)", expression)
    return aggregates is not None and "namespace" not in expression

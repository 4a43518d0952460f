"""The rule `alert-convention`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule

CODES = {
    "name": Code("The name is not in CamelCase."),
    "severity": Code("The severity is absent or unknown."),
    "namespace": Code("It has no namespace label."),
    "summary": Code("It has no summary."),
    "description": Code("It has no description."),
    "runbook": Code("Its runbook is absent, or is not an HTTP URL."),
}


@rule("alert-convention", "note", default=False, codes=CODES)
def alert_convention(payload: Payload) -> Iterator[Finding]:
    """An alert without the severity, texts or runbook that the console and support rely on.

    It needs a CamelCase name, a `severity` of `critical`, `warning` or `info`, a `summary` and a `description`. A
    critical alert needs a `runbook_url`, and any such URL is HTTP or HTTPS. One whose expression aggregates the
    namespace away needs a `namespace` label.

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
           expr: lamp_lit == 0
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


def _drops_namespace(expression: str) -> bool:
    aggregates = re.search(r"\b(?:sum|count|min|max|avg|absent|vector)\s*(?:\(|by\b)", expression)
    return aggregates is not None and "namespace" not in expression

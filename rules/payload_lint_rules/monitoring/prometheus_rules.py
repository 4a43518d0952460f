"""Walks the rules of PrometheusRules."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint import Field, Finding, Manifest, Payload
from payload_lint.model.finding import Severity
from payload_lint.model.manifest.evidence import Evidence


class PrometheusEntry(NamedTuple):
    """An alerting or recording rule, with its name."""

    manifest: Manifest
    at: Field
    name: str

    @property
    def texts(self) -> list[Field]:
        """The labels and annotations of an alert, which are templates."""
        if not self.at["alert"].text:
            return []
        return [text for section in ("labels", "annotations") for _, text in self.at[section].items() if text.text]


class Mistake(NamedTuple):
    """Something in a query or a template that cannot be meant. `subject` is the names in it that it is about.

    Mistakes of one code and object are reported as one if they have the same `cause`.
    """

    code: str
    subject: str
    fault: str
    remedy: str
    cause: str = ""
    evidence: Evidence = "files"
    severity: Severity | None = None

    def finding(self, at: Field, where: str, entry: PrometheusEntry | None = None) -> Finding:
        return Finding(
            at,
            f"{where} {self.fault}",
            code=self.code,
            evidence=self.evidence,
            severity=self.severity,
            remedy=self.remedy,
            fingerprint=f"{entry.name}: {self.subject}" if entry else self.subject,
            cause=f"{at.source['kind'].text} {at.source['metadata']['name'].text} {self.cause}",
        )


def entries(payload: Payload) -> Iterator[PrometheusEntry]:
    for manifest in payload.of_kind("PrometheusRule"):
        for at in (at for group in manifest["spec"]["groups"] for at in group["rules"]):
            yield PrometheusEntry(manifest, at, at["alert"].known_text or at["record"].text or at["alert"].text)

"""Turns the breaks in a workload's chain into findings, and works out what each one blocks."""

from collections.abc import Iterable, Iterator

from payload_lint import Finding, Payload, Related, evidence_from, grouped
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.chain import blocked_cluster_operator


def findings_for(breaks: Iterable[Break], payload: Payload) -> Iterator[Finding]:
    """A break that stops a ClusterOperator's operator is an error, and any other is a warning.

    Several breaks may say the same at one place, each for other clusters. The most serious is kept.
    """
    for alike in grouped(breaks, lambda one: (one.at.source, one.at.path, one.code, one.fingerprint)).values():
        findings = [finding for one in alike for finding in _finding(one, payload)]
        if findings:
            yield min(findings, key=lambda finding: (finding.evidence != "files", finding.severity != "error"))


def _finding(found: Break, payload: Payload) -> Iterator[Finding]:
    witness = found.witness(payload)
    if not witness:
        return  # the cause is a manifest that no cluster gets, and that is reported
    finding = Finding(
        found.at,
        found.message,
        code=found.code,
        severity="warning",
        evidence=_evidence(found),
        related=_related(found),
        witness=witness,
        effect=found.effect,
        remedy=found.remedy,
        fingerprint=found.fingerprint,
    )
    if found.cause is not None:
        finding = finding._replace(cause=f"{found.workload.file.component} {found.cause}")
    blocked = blocked_cluster_operator(found, payload)
    if blocked:
        status, witness = blocked
        related = list(finding.related)
        if status is not found.workload:
            related.append(Related(status.title, f"the CVO waits for {status}"))
        finding = finding._replace(severity="error", blocks=found.stops, related=related, witness=witness)
    elif found.refuses_pods and found.workload.is_a("Deployment") and _is_updated_with_pods(found.workload):
        finding = finding._replace(severity="error", blocks="updates")
    yield finding


def _is_updated_with_pods(deployment: Manifest) -> bool:
    return not deployment.create_only and deployment["spec"]["replicas"].value != 0


def _evidence(found: Break) -> Evidence:
    """The weaker of the break's own evidence and that of its manifests."""
    weakest_last = ("files", "index", "guess", "excluded")
    return max(found.evidence, evidence_from(found.workload, *found.given), key=weakest_last.index)


def _related(found: Break) -> list[Related]:
    """The break's other places, and its workload if none of them is in it."""
    related = [Related(*place) for place in found.related]
    if all(at.source is not found.workload for at in (found.at, *(at for at, _ in found.related))):
        related.append(Related(found.workload.title, f"it concerns {found.workload}"))
    return related

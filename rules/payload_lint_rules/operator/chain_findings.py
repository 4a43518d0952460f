"""Gives the faults in a workload's chain their levels, by what each one blocks."""

from collections.abc import Collection, Iterable, Iterator

from payload_lint import Field, Finding, Manifest, Payload, Related, evidence_from, grouped
from payload_lint.model.finding import manifests_of
from payload_lint.model.manifest.evidence import WEAKEST_LAST, Evidence
from payload_lint.model.workloads.chain import blocked_cluster_operator, cluster_with, workload_of


def with_levels(
    faults: Iterable[Finding], payload: Payload, *, pods_are_refused: bool = False, never_merged: Collection[str] = ()
) -> Iterator[Finding]:
    """A fault that stops the operator of a ClusterOperator is an error, and any other is a warning.

    If `pods_are_refused`, an update fails on any Deployment that has the fault, so that is an error too. Warnings of
    one code and component are reported as one unless their causes differ, or their code is `never_merged`.
    Several faults may say the same at one place, each for other clusters. The most serious is kept.
    """
    for alike in grouped(faults, _place_and_code).values():
        findings = []
        for fault in alike:
            witness = cluster_with(fault, payload)
            if witness:  # with none, the cause is a manifest that no cluster gets, and that is reported
                findings.append(_with_level(fault._replace(witness=witness), payload, pods_are_refused))
        if not findings:
            continue
        finding = min(findings, key=lambda finding: (finding.evidence != "files", finding.severity != "error"))
        if finding.severity != "error" and finding.code not in never_merged:
            finding = finding._replace(cause=f"{workload_of(finding).file.component} {finding.cause}")
        yield finding


def _place_and_code(fault: Finding) -> object:
    place = (fault.at.source, fault.at.path) if isinstance(fault.at, Field) else fault.at
    return place, fault.code, fault.fingerprint


def _with_level(fault: Finding, payload: Payload, pods_are_refused: bool) -> Finding:
    workload = workload_of(fault)
    related = list(fault.related)
    if workload not in manifests_of(fault):
        related.append(Related(workload.title, f"this affects {workload}"))
    finding = fault._replace(evidence=_evidence(fault), related=related)
    blocked = blocked_cluster_operator(fault, payload)
    if blocked:
        status, witness = blocked
        if status is not workload:
            related = [*related, Related(status.title, f"the CVO waits for {status}")]
        return finding._replace(severity="error", related=related, witness=witness)
    if pods_are_refused and _update_waits_for_pods(workload):
        return finding._replace(severity="error", blocks="updates")
    return finding._replace(severity="warning", blocks="nothing")


def _update_waits_for_pods(workload: Manifest) -> bool:
    return workload.is_a("Deployment") and not workload.create_only and workload["spec"]["replicas"].value != 0


def _evidence(fault: Finding) -> Evidence:
    """The weaker of the fault's own evidence and that of its manifests."""
    return max(fault.evidence, evidence_from(workload_of(fault), *fault.requires), key=WEAKEST_LAST.index)

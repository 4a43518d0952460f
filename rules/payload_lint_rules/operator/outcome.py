"""Turns the breaks in a workload's chain into findings, and says what each one stops."""

from collections.abc import Iterable, Iterator

from payload_lint import Finding, Payload, Related, evidence_from
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.chain import awaited
from payload_lint.util.grouping import grouped

NEVER_ENDS = {
    "both": "installs and updates will never finish",
    "installs": "installs will never finish",
    "updates": "updates will never finish",
}


def findings_for(found: Iterable[Break], payload: Payload) -> Iterator[Finding]:
    """A break that stops a ClusterOperator's operator is an error, and any other is a warning.

    Several breaks may say the same at one place, each for other clusters. The most serious is kept.
    """
    pairs = [(one, finding) for one in found if (finding := _finding(one, payload))]
    pairs.sort(key=lambda pair: (pair[1].evidence != "files", pair[1].severity != "error"))
    for (_, finding), *_ in grouped(
        pairs, lambda pair: (pair[0].at.source, pair[0].at.path, pair[0].code, pair[0].fingerprint)
    ).values():
        yield finding


def _finding(found: Break, payload: Payload) -> Finding | None:
    if not (witness := found.witness(payload)):
        return None  # the cause is a manifest that no cluster gets, and that is reported
    rests_on = evidence_from(found.workload, *found.given)
    finding = Finding(
        found.at,
        found.message,
        code=found.code,
        severity="warning",
        evidence=found.evidence
        if rests_on == "files" or (rests_on == "index" and found.evidence == "guess")
        else rests_on,
        related=_related(found),
        witness=witness,
        effect=found.effect,
        remedy=found.remedy,
        fingerprint=found.fingerprint,
        cause=f"{found.workload.file.component} {found.remedy}" if found.remedy else "",
    )
    if found.stops == "nothing" or not (stopped := awaited(found, payload)):
        return finding
    status, witness = stopped
    return finding._replace(
        severity="error",
        blocks=found.stops,
        related=[
            *finding.related,
            *([] if status is found.workload else [Related(status.title, f"the CVO waits for {status}")]),
        ],
        witness=witness,
        effect=f"{found.effect}, so {NEVER_ENDS[found.stops]}",
    )


def _related(found: Break) -> list[Related]:
    """The break's other places, and its workload if none of them is in it."""
    related = [Related(*place) for place in found.related]
    if all(at.source is not found.workload for at in (found.at, *(at for at, _ in found.related))):
        related.append(Related(found.workload.title, f"it concerns {found.workload}"))
    return related

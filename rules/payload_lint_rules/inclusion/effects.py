"""What follows when a mistake keeps a manifest off every cluster."""

from payload_lint import Finding, Manifest, Payload, Related
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.workloads.chain import awaited, breaks
from payload_lint_rules.needs.hard_needs import blocked_without
from payload_lint_rules.operator.outcome import NEVER_ENDS


def excluding(manifest: Manifest, finding: Finding, payload: Payload) -> Finding:
    """The finding with its effect. No other rule reports what goes without the manifest, so this one says it."""
    for target in provided_by(manifest):
        actual = [m.inclusion.actual if m else condition for condition, m in payload.providers.of(target)]
        for need in payload.needed_by.get(target, []):
            if need.hard and (witness := payload.solver.find_cluster([need.manifest.inclusion.actual], actual)):
                return finding._replace(
                    related=[*finding.related, Related(need.at, f"{need.manifest} needs it")],
                    witness=witness,
                    effect=f"no cluster gets it, so the install will never finish: {need.manifest} needs it",
                    blocks=blocked_without(target, payload),
                )
    for found in breaks(payload, "reporter", "references", "rights", "admission", "egress"):
        is_cure = found.evidence == "files" and any(manifest in cure for cure in found.cures)
        stopped = is_cure and found.stops != "nothing" and awaited(found, payload, as_meant=False)
        if stopped and found.holds(stopped[1]):  # what it would cure may be off every cluster too
            return finding._replace(
                related=[*finding.related, Related(stopped[0].title, f"the CVO waits for {stopped[0]}")],
                witness=stopped[1],
                effect=f"no cluster gets it, and {stopped[0]} depends on it, so {NEVER_ENDS[found.stops]}",
                blocks=found.stops,
            )
    return finding._replace(effect=f"the CVO {'deletes' if manifest.tombstone else 'applies'} it on no cluster")

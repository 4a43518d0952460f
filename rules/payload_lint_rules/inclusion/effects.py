"""What follows when a mistake keeps a manifest off every cluster."""

from payload_lint import Finding, Manifest, Payload, Related
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.workloads.chain import blocked_cluster_operator
from payload_lint_rules.needs.dangling_reference import reference_breaks
from payload_lint_rules.needs.hard_needs import blocked_without
from payload_lint_rules.operator.missing_operator import operator_breaks
from payload_lint_rules.operator.operator_rbac import rights_breaks
from payload_lint_rules.operator.pod_isolated import egress_breaks
from payload_lint_rules.operator.pod_refused import admission_breaks

# The links in which a manifest can be what an operator goes without.
LINKS = (operator_breaks, reference_breaks, rights_breaks, admission_breaks, egress_breaks)


def excluding(manifest: Manifest, finding: Finding, payload: Payload) -> Finding:
    """The finding with its effect. No other rule reports what goes without the manifest, so this one says it."""
    worse = _with_refused_object(manifest, finding, payload) or _with_stopped_operator(manifest, finding, payload)
    if worse:
        return worse
    verb = "deletes" if manifest.tombstone else "applies"
    return finding._replace(effect=f"the CVO {verb} it on no cluster")


def _with_refused_object(manifest: Manifest, finding: Finding, payload: Payload) -> Finding | None:
    for target in provided_by(manifest):
        provided = [m.inclusion.as_written if m else condition for condition, m in payload.providers.of(target)]
        for need in (need for need in payload.needed_by.get(target, []) if need.hard):
            witness = payload.solver.find_cluster([need.manifest.inclusion.as_written], provided)
            if witness:
                return finding._replace(
                    related=[*finding.related, Related(need.at, f"{need.manifest} needs it")],
                    witness=witness,
                    effect=f"no cluster gets it, so the API server will refuse {need.manifest}",
                    blocks=blocked_without(target, payload),
                )
    return None


def _with_stopped_operator(manifest: Manifest, finding: Finding, payload: Payload) -> Finding | None:
    for found in (found for link in LINKS for found in link(payload)):
        if found.evidence != "files" or not any(manifest in cure for cure in found.cures):
            continue
        blocked = blocked_cluster_operator(found, payload, as_written=True)
        if not blocked:
            continue
        status, witness = blocked
        if found.holds(witness):  # what it would cure may be off every cluster too
            return finding._replace(
                related=[*finding.related, Related(status.title, f"the CVO waits for {status}")],
                witness=witness,
                effect=f"no cluster gets it, and {status} depends on it",
                blocks=found.stops,
            )
    return None

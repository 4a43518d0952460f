"""What follows when a mistake keeps a manifest off every cluster."""

from payload_lint import Finding, Manifest, Payload, Related
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.workloads.chain import blocked_cluster_operator, cluster_has
from payload_lint_rules.needs.dangling_reference import reference_faults
from payload_lint_rules.needs.hard_needs import blocked_without
from payload_lint_rules.operator.missing_operator import operator_faults
from payload_lint_rules.operator.operator_rbac import rights_faults
from payload_lint_rules.operator.pod_isolated import egress_faults
from payload_lint_rules.operator.pod_refused import admission_faults

# The links in which a manifest can be what an operator goes without.
LINKS = (operator_faults, reference_faults, rights_faults, admission_faults, egress_faults)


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
    for fault in (fault for link in LINKS for fault in link(payload)):
        if fault.evidence != "files" or not any(manifest in group for group in fault.fixed_by):
            continue
        blocked = blocked_cluster_operator(fault, payload, as_written=True)
        if not blocked:
            continue
        status, witness = blocked
        if cluster_has(witness, fault):  # the workload with the fault may be off every cluster too
            return finding._replace(
                related=[*finding.related, Related(status.title, f"the CVO waits for {status}")],
                witness=witness,
                effect=f"no cluster gets it, and {status} depends on it",
                blocks=fault.blocks,
            )
    return None

"""What the two rules about deadlocks share."""

from payload_lint import Finding, Payload, Related
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.manifest.manifest import Manifest, any_from_index, run_level
from payload_lint.model.order.deadlocks import Deadlock
from payload_lint.model.waits import deadlocks

STUCK = {
    "install": "the CVO will wait there for ever",
    "update": "on an update from the previous release, the CVO will wait there for ever",
}


def certain_deadlocks(payload: Payload) -> list[Deadlock]:
    """The deadlocks of installs, and of updates that some cluster can make."""
    return deadlocks(payload, "install") + list(filter(can_update, deadlocks(payload, "update")))


def barrier_in(deadlock: Deadlock, payload: Payload) -> Manifest | None:
    """The Job without which the provider would not have to wait for the manifest that needs it."""
    waiter, _, provider = deadlock.steps[0]
    graph = payload.cvo.graphs[deadlock.mode]
    levels = [run_level(manifest.file.name) for manifest in (waiter, provider)]
    if levels[0] == levels[1] or not graph.precedes(waiter, provider):
        return None
    if deadlock.mode == "update" and (levels[0] and levels[0][0]) != (levels[1] and levels[1][0]):
        return None
    return next((job for job in payload.all_of_kind("Job") if waiter.order <= job.order <= provider.order), None)


def with_barrier(finding: Finding, deadlock: Deadlock, payload: Payload) -> Finding:
    job = barrier_in(deadlock, payload)
    if job is None:
        return finding
    return finding._replace(
        message=f"{finding.message}, because {job} comes between the two",
        related=[*finding.related, Related(job.title, "the CVO finishes all that is before a Job, and then the Job")],
        remedy=f"move {job} after {deadlock.steps[0].provider}, or have an operator run it",
    )


def can_update(deadlock: Deadlock) -> bool:
    """Clusters with a preview feature set take no minor updates."""
    return not any(m.condition.is_feature_gated for step in deadlock.steps for m in (step.waiter, step.provider))


def evidence_of(deadlock: Deadlock) -> Evidence:
    """A deadlock does not happen yet if a mistake keeps one of its manifests off every cluster."""
    if any(m.excluded_by_mistake for step in deadlock.steps for m in (step.waiter, step.provider)):
        return "excluded"
    if any_from_index(step.waiter for step in deadlock.steps):
        return "index"
    return "files"


def blocked_by(deadlock: Deadlock, payload: Payload) -> Blocks:
    """A deadlock on install stops updates too, unless clusters that update already have one of its providers."""
    if deadlock.mode == "update":
        return "updates"
    is_new = not any(payload.cvo.existed_before(step.need.target) for step in deadlock.steps)
    return "both" if is_new and can_update(deadlock) else "installs"

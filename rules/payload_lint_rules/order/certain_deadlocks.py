"""What the two rules about deadlocks share."""

from payload_lint import Payload
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.order.deadlocks import Deadlock
from payload_lint.model.workloads.waits import deadlocks

NEVER_ENDS = {
    "install": "the install will never finish",
    "update": "an update from the previous release will never finish",
}


def certain_deadlocks(payload: Payload) -> list[Deadlock]:
    """The deadlocks of installs, and of updates that some cluster can make."""
    return deadlocks(payload, "install") + list(filter(can_update, deadlocks(payload, "update")))


def can_update(deadlock: Deadlock) -> bool:
    """Clusters with a preview feature set take no minor updates."""
    return not any(m.condition.is_feature_gated for step in deadlock.steps for m in (step.waiter, step.provider))


def evidence_of(deadlock: Deadlock) -> Evidence:
    """A deadlock does not happen yet if a mistake keeps one of its manifests off every cluster."""
    excluded = any(m.excluded_by_mistake for step in deadlock.steps for m in (step.waiter, step.provider))
    return "excluded" if excluded else "files"


def blocked_by(deadlock: Deadlock, payload: Payload) -> Blocks:
    """A deadlock on install stops updates too, unless clusters that update already have one of its providers."""
    if deadlock.mode == "update":
        return "updates"
    is_new = not any(payload.existed_before(step.need.target) for step in deadlock.steps)
    return "both" if is_new and can_update(deadlock) else "installs"

"""The stages of the task graph in words, for `plan` and the HTML report."""

from payload_lint.model.order.graph import Mode, Node


def stage_title(stage: list[Node], mode: Mode) -> str:
    first = stage[0].manifests[0]
    if first.is_a("Job"):
        return "Job (a barrier)"
    if mode == "install":
        return "All run levels at once"
    if stage[0].level is None:
        return "Malformed file name (a barrier)"
    return f"Run level {stage[0].level}" + (" (the CVO's own)" if first.origin.is_cvos_own else "")


def waited_for(node: Node) -> list[str]:
    """The ClusterOperators that a node waits for."""
    return [manifest.name for manifest in node.manifests if manifest.is_a("ClusterOperator")]

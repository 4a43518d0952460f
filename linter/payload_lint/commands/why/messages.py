"""From a message of the CVO to the objects that it is about, and to what waits behind them."""

from collections.abc import Iterator

from payload_lint.commands.why.lookup import all_objects
from payload_lint.errors import LintError
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.messages import mentions, named_in
from payload_lint.model.order.graph import Mode, TaskGraph
from payload_lint.model.payload import Payload
from payload_lint.util.wording import counted, listed, shortened


def objects_in(payload: Payload, message: str) -> list[list[Manifest]]:
    """The variants of each object that a message names, in the order in which it names them."""
    objects = all_objects(payload)
    identities = named_in(message, objects)
    if identities:
        return [objects[identity] for identity in identities]
    if "Error loading manifests" in message or "Loading payload failed" in message:
        raise LintError("that message is about a payload that did not load; `payload-lint check` on it shows the cause")
    names = listed(dict.fromkeys(mention.name for mention in mentions(message)))
    if names:
        raise LintError(f"no manifest defines {names}; is this the release that the cluster is applying?")
    raise LintError(f'"{shortened(message)}" is not KIND/NAME, or a message of the CVO that names an object')


def waiting_behind(payload: Payload, variants: list[Manifest], cluster: Cluster) -> Iterator[str]:
    """What the CVO does not reach while it is stuck at an object."""
    applied = [manifest for manifest in payload.with_index if manifest.inclusion.as_written.holds(cluster)]
    stuck = next((manifest for manifest in variants if manifest in applied), None)
    if stuck is None:
        return
    yield "While the CVO is stuck here, it does not reach:"
    modes: tuple[Mode, ...] = ("install", "update")
    for mode in modes:
        graph = TaskGraph.for_cluster(payload.with_index, cluster, mode)
        behind = [manifest for manifest in applied if graph.precedes(stuck, manifest)]
        operators = [manifest.name for manifest in behind if manifest.is_a("ClusterOperator")]
        words = f"{counted(len(behind), 'manifest')}, from {behind[0].file.name} on" if behind else "nothing"
        yield f"  on {mode}: {words}" + (
            f"; the ClusterOperators among them are {listed(operators, most=8)}" if operators else ""
        )

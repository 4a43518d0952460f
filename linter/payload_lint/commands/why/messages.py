"""From a message of the CVO to the objects that it is about, and to what waits behind them."""

import re
from collections.abc import Iterator

from payload_lint.commands.why.lookup import all_objects
from payload_lint.errors import LintError
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.manifest import WORKLOADS, Manifest
from payload_lint.model.order.graph import Mode, TaskGraph
from payload_lint.model.payload import Payload
from payload_lint.model.schema.kinds import names_kind
from payload_lint.util.wording import counted, listed, shortened

_NAME = r"[a-z0-9][a-z0-9-]*"
_QUOTED = re.compile(r"""\b([A-Za-z][\w.]*) \\*["']([^\s"'\\]+)\\*["']""")
_OPERATORS = re.compile(
    rf"(?i:cluster ?operators?|waiting (?:up to \d+ minutes |more than \d+ minutes )?on):? ({_NAME}(?:, {_NAME})*)"
)
_WORKLOAD = re.compile(rf"\b(?i:workload|deployment|daemonset|job) ({_NAME}/{_NAME})")


def objects_in(payload: Payload, message: str) -> list[list[Manifest]]:
    """The variants of each object that a message names, in the order in which it names them."""
    mentions = [(m.start(), [m[1].partition(".")[0]], m[2]) for m in _QUOTED.finditer(message)]
    mentions += [(m.start(), list(WORKLOADS), m[1]) for m in _WORKLOAD.finditer(message)]
    mentions += [
        (m.start(), ["clusteroperator"], name) for m in _OPERATORS.finditer(message) for name in m[1].split(", ")
    ]
    objects = all_objects(payload)
    found = dict.fromkeys(
        identity
        for _, kinds, name in sorted(mentions, key=lambda mention: mention[0])
        for identity in objects
        if name in (identity.name, f"{identity.namespace}/{identity.name}")
        and any(names_kind(kind.lower(), identity.kind) for kind in kinds)
    )
    if found:
        return [objects[identity] for identity in found]
    if names := listed(dict.fromkeys(name for *_, name in mentions)):
        raise LintError(f"no manifest defines {names}; is this the release that the cluster is applying?")
    raise LintError(f'"{shortened(message)}" is not KIND/NAME, or a message of the CVO that names an object')


def waiting_behind(payload: Payload, variants: list[Manifest], cluster: Cluster) -> Iterator[str]:
    """What the CVO does not reach while it is stuck at an object."""
    applied = [manifest for manifest in payload.with_index if manifest.inclusion.actual.holds(cluster)]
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

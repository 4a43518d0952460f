"""A renamed operator's old Deployment must be deleted before the CVO waits for the new one."""

import re
from collections.abc import Iterator

from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.operators import signs, statuses
from payload_lint.model.workloads.pods import host_ports, settings_of

_LEASE = re.compile(r"--(?:leader-elect(?:ion)?-(?:resource-name|id)|lease-name|lock-name)=(\S+)")


def old_operator_breaks(payload: Payload) -> Iterator[Break]:
    graph, before = payload.graphs["update"], payload.previous.payload if payload.previous else None
    for tombstone in (tombstone for tombstone in payload.tombstones if tombstone.is_a("Deployment")):
        old = next(iter(before.live_variants(tombstone.identity)), None) if before else tombstone
        if old is None:
            continue  # clusters that update do not have it
        for new in payload.in_component.get(tombstone.file.component, []):
            if not new.is_a("Deployment") or new.identity == old.identity:
                continue
            reported = [s for s in statuses(payload).get(new, []) if not s.indexed and _reported(old, new, s, before)]
            late = Break("", new, tombstone.title, "", "", given=[tombstone], evidence="guess", stops="updates")
            if status := next((status for status in reported if graph.precedes(status, tombstone)), None):
                yield late._replace(
                    code="old-operator",
                    message=f"{tombstone} is deleted only after {status}, which {new} now reports",
                    effect="the old operator will keep running, and may hold the lease or report the old version",
                    remedy="move the tombstone to a file that sorts before the ClusterOperator",
                    related=[(new.title, "replaces it")],
                )
            elif not graph.precedes(tombstone, new) and (shared := _contested(old, new)):
                yield late._replace(
                    code="after-replacement",
                    message=f"{tombstone} is deleted only after {new}, which needs its {shared}",
                    effect="the new pod will not work while the old one runs",
                    remedy="move the tombstone to a file that sorts before its replacement",
                    related=[(new.title, "replaces it")],
                )


def _reported(old: Manifest, new: Manifest, status: Manifest, before: Payload | None) -> bool:
    """Whether a deleted Deployment used to report a ClusterOperator. Without the previous release, its name tells."""
    if before:
        return any(variant.identity == status.identity for variant in statuses(before).get(old, []))
    found = signs(old, status)
    return _is_renamed(old, new) or (found.called_operator and (found.named_for_it or old.namespace == new.namespace))


def _is_renamed(old: Manifest, new: Manifest) -> bool:
    return old.name.removesuffix("-operator") == new.name.removesuffix("-operator")


def _contested(old: Manifest, new: Manifest) -> str | None:
    """What the old pod holds and the new one needs. A tombstone seldom has a pod, so its ports may be the new one's."""
    ports = {port for _, port in host_ports(new.pod)}
    if ports & {port for _, port in host_ports(old.pod)} or (new.pod["hostNetwork"] and _is_renamed(old, new)):
        return "host ports"
    return "lease" if old.namespace == new.namespace and _leases(old) & _leases(new) else None


def _leases(workload: Manifest) -> set[str]:
    return {
        name for container in workload.containers for at in settings_of(container) for name in _LEASE.findall(at.text)
    }

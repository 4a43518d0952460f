"""What `why` prints about a ClusterOperator: each link on which its operator depends, and where it is broken."""

from collections.abc import Iterator

from payload_lint.engine.locations import Locator
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.chain import Link, breaks
from payload_lint.model.workloads.links.rights import status_writing
from payload_lint.model.workloads.operators import reporters
from payload_lint.model.workloads.services import pods_behind, services_behind
from payload_lint.report.clusters import cluster_words
from payload_lint.report.common import location_words
from payload_lint.util.wording import listed

_HEADINGS: dict[str, tuple[Link, ...]] = {
    "Reporter": ("reporter", "override"),
    "Account, mounts": ("references",),
    "Rights": ("rights",),
    "Admission": ("admission",),
    "Scheduling": ("scheduling",),
    "Container": ("container",),
    "Network": ("egress", "ingress"),
    "Version": ("version",),
    "Old operator": ("old-operator",),
    "Scraping": ("endpoints", "scraping"),
}


def chain(payload: Payload, status: Manifest, cluster: Cluster | None, locator: Locator) -> Iterator[str]:
    """The lines for one variant of a ClusterOperator, on one cluster or on all that get it."""
    if status not in reporters(payload) or (cluster and not status.inclusion.actual.holds(cluster)):
        return
    reporter = reporters(payload)[status]
    running = [
        m
        for m in reporter.variants
        if (m.inclusion.actual.holds(cluster) if cluster else payload.find_cluster(status, m))
    ]
    operators = [manifest for manifest in running if not manifest.indexed]
    facts = _facts(payload, status, operators) | {"Reporter": _reported_by(running, reporter.sure, payload, status)}
    yield "Will its operator come up" + (" on this cluster?" if cluster else "?")
    for heading, links in _HEADINGS.items():
        if not operators and heading != "Reporter":
            yield "  The other links were not checked, as " + (
                "only the index has the operator." if running else "there is no operator."
            )
            return
        found = [one for one in breaks(payload, *links) if one.workload in (status, *operators)]
        broken = {
            one.message: (one, where) for one in reversed(found) if (where := _where(one, status, cluster, payload))
        }
        sure = any(one.evidence == "files" for one, _ in broken.values())
        yield f"  {'FAILS' if sure else 'doubt' if broken else 'ok':<6}{heading:<17}{facts.get(heading, '')}".rstrip()
        for one, where in reversed(broken.values()):
            yield f"        {location_words(locator.locate(one.at))}: {one.message}"
            if not cluster:
                yield f"          on: {cluster_words(where, payload.release)}"


def _where(found: Break, status: Manifest, cluster: Cluster | None, payload: Payload) -> Cluster | None:
    if cluster:
        return cluster if found.holds(cluster) else None
    return found.witness(payload, status.inclusion.actual, as_meant=False)


def _reported_by(running: list[Manifest], sure: bool, payload: Payload, status: Manifest) -> str:
    if not running:
        elsewhere = status.name in payload.release.names("hosted_cluster_operators")
        return "none in the payload" + ("; on hosted clusters HyperShift sees to it" if elsewhere else "")
    return listed(dict.fromkeys(m.identity.qualified for m in running)) + ("" if sure else ", as far as we can tell")


def _facts(payload: Payload, status: Manifest, operators: list[Manifest]) -> dict[str, str]:
    """What each link rests on."""
    grants = (grant for m in operators for grant in status_writing(m, status, payload).cures)
    policies = (policy for m in operators for policy in payload.among(m.namespace, "NetworkPolicy"))
    monitors = (
        monitor
        for monitor in payload.of_kind("ServiceMonitor")
        if any(
            pod in operators for service in services_behind(payload, monitor) for pod in pods_behind(payload, service)
        )
    )
    sccs = (m.template["metadata"]["annotations"][keys.REQUIRED_SCC].text for m in operators)
    on_host = all(m.pod["hostNetwork"] for m in operators)
    facts = {
        "Account, mounts": ((str(need.target) for m in operators for need in payload.needs(m) if not need.hard), ""),
        "Rights": ((str(grant[0]) for grant in grants), ""),
        "Admission": ((f'requires the SCC "{name}"' for name in sccs if name), "requires no particular SCC"),
        "Scheduling": ((key for m in operators for key in m.pod["nodeSelector"].mapping), "no node selector"),
        "Container": ((c["name"].text for m in operators for c in m.containers), ""),
        "Network": (["on the host network"] if on_host else map(str, policies), "no NetworkPolicy"),
        "Version": ((entry["version"].text for entry in status["status"]["versions"]), ""),
        "Scraping": (map(str, monitors), "no ServiceMonitor"),
    }
    return {heading: listed(dict.fromkeys(items), most=3) or otherwise for heading, (items, otherwise) in facts.items()}

"""What `why` prints about a ClusterOperator: each link on which its operator depends, and where it is broken."""

from collections.abc import Iterator

from payload_lint.engine.locations import Locator
from payload_lint.engine.running.registry import all_rules
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.finding import Finding
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.hosted import applied_on
from payload_lint.model.manifest.manifest import Manifest, from_files
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.chain import LinkName, cluster_has, cluster_with, workload_of
from payload_lint.model.workloads.operators import operator_guesses, status_grants
from payload_lint.model.workloads.services import pods_behind, services_behind
from payload_lint.report.clusters import cluster_words
from payload_lint.report.common import location_words
from payload_lint.util.wording import listed

_HEADINGS: dict[LinkName, str] = {
    "operator": "Operator",
    "references": "Account, mounts",
    "rights": "Rights",
    "admission": "Admission",
    "scheduling": "Scheduling",
    "container": "Container",
    "network": "Network",
    "version": "Version",
    "old-operator": "Old operator",
    "scraping": "Scraping",
}
_IF_NONE: dict[LinkName, str] = {
    "admission": "requires no particular SCC",
    "scheduling": "no node selector",
    "network": "no NetworkPolicy",
    "scraping": "no ServiceMonitor",
}
_Broken = dict[object, tuple[Finding, Cluster]]  # each fault once, with a cluster that has it


def chain(payload: Payload, status: Manifest, cluster: Cluster | None, locator: Locator) -> Iterator[str]:
    """The lines for one variant of a ClusterOperator, on one cluster or on all that get it."""
    guess = operator_guesses(payload).get(status)
    if guess is None or (cluster and not applied_on(status, payload.release).holds(cluster)):
        return
    if cluster:
        running = [variant for variant in guess.variants if applied_on(variant, payload.release).holds(cluster)]
        yield "Will its operator come up on this cluster?"
    else:
        running = [variant for variant in guess.variants if payload.find_cluster(status, variant)]
        yield "Will its operator come up?"
    operators = from_files(running)
    facts = _facts(payload, status, operators)
    facts["operator"] = _reported_by(running, guess.sure, payload, status)
    for name, heading in _HEADINGS.items():
        broken = _broken(name, [status, *operators], cluster, payload)
        yield f"  {_state(broken):<6}{heading:<17}{facts.get(name, '')}".rstrip()
        for fault, where in broken.values():
            yield f"        {location_words(locator.locate(fault.at))}: {fault.message}"
            if not cluster:
                yield f"          on: {cluster_words(where, payload.release)}"
        if not operators:
            reason = "only the index has the operator" if running else "there is no operator"
            yield f"  The other links were not checked, as {reason}."
            return


def failing_links(payload: Payload, status: Manifest, cluster: Cluster, locator: Locator) -> Iterator[str]:
    """Only the faults in the chain of a ClusterOperator."""
    guess = operator_guesses(payload).get(status)
    if guess is None:
        return
    operators = from_files(variant for variant in guess.variants if variant.inclusion.as_written.holds(cluster))
    for name, heading in _HEADINGS.items():
        broken = _broken(name, [status, *operators], cluster, payload)
        for fault, _ in broken.values():
            yield f"  {_state(broken):<6}{heading:<17}{location_words(locator.locate(fault.at))}: {fault.message}"


def _broken(name: LinkName, members: list[Manifest], cluster: Cluster | None, payload: Payload) -> _Broken:
    """The faults in one link of a ClusterOperator and its operators, which are the `members` in that order."""
    broken: _Broken = {}
    links = (link for rule in all_rules().values() for link in rule.links if link.name == name)
    for fault in (fault for link in links for fault in link(payload) if workload_of(fault) in members):
        where = _where(fault, members[0], cluster, payload)
        if where:
            key_path = fault.at.path if isinstance(fault.at, Field) else ()
            broken.setdefault((fault.code, workload_of(fault).identity, key_path, fault.fingerprint), (fault, where))
    return broken


def _state(broken: _Broken) -> str:
    if any(fault.evidence == "files" for fault, _ in broken.values()):
        return "FAILS"
    return "doubt" if broken else "ok"


def _where(fault: Finding, status: Manifest, cluster: Cluster | None, payload: Payload) -> Cluster | None:
    if not cluster:
        applied = [applied_on(manifest, payload.release) for manifest in (status, workload_of(fault))]
        return cluster_with(fault, payload, *applied, as_written=True)
    return cluster if cluster_has(cluster, fault) else None


def _reported_by(running: list[Manifest], sure: bool, payload: Payload, status: Manifest) -> str:
    if not running and status.name in payload.release.names("hosted_cluster_operators"):
        return "none in the payload; on hosted clusters HyperShift sees to it"
    if not running:
        return "none in the payload"
    names = listed(dict.fromkeys(manifest.identity.qualified for manifest in running))
    return names if sure else f"{names}, as far as we can tell"


def _facts(payload: Payload, status: Manifest, operators: list[Manifest]) -> dict[LinkName, str]:
    """What each link rests on."""
    items: dict[LinkName, list[str]] = {name: [] for name in _HEADINGS}
    for operator in operators:
        items["references"] += [str(need.target) for need in payload.needs(operator) if not need.hard]
        items["rights"] += [str(grant[0]) for grant in status_grants(payload, operator, status)]
        scc = operator.template["metadata"]["annotations"][keys.REQUIRED_SCC].text
        if scc:
            items["admission"].append(f'requires the SCC "{scc}"')
        items["scheduling"] += operator.pod["nodeSelector"].mapping
        items["container"] += [container["name"].text for container in operator.containers]
        items["network"] += map(str, payload.among(operator.namespace, "NetworkPolicy"))
    if all(operator.pod["hostNetwork"] for operator in operators):
        items["network"] = ["on the host network"]
    items["version"] = [entry["version"].text for entry in status["status"]["versions"]]
    items["scraping"] = [str(monitor) for monitor in _monitors_of(operators, payload)]
    return {name: listed(dict.fromkeys(facts), most=3) or _IF_NONE.get(name, "") for name, facts in items.items()}


def _monitors_of(operators: list[Manifest], payload: Payload) -> Iterator[Manifest]:
    for monitor in payload.of_kind("ServiceMonitor"):
        pods = (pod for service in services_behind(payload, monitor) for pod in pods_behind(payload, service))
        if any(pod in operators for pod in pods):
            yield monitor

"""The rule `selector-mismatch`."""

import json
from collections.abc import Iterator
from itertools import filterfalse, pairwise
from typing import Any

from payload_lint import (
    WORKLOADS,
    Code,
    Field,
    Finding,
    Manifest,
    Payload,
    Related,
    did_you_mean,
    near_miss,
    rule,
)
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.guesses import is_operator_namespace, kind_may_be_unread, may_be_unread
from payload_lint.model.manifest.answers import NO, YES, is_among
from payload_lint.model.manifest.evidence import evidence_from
from payload_lint.model.manifest.manifest import any_from_index, from_files, identify
from payload_lint.model.needs.references import Reference, ports_named_by, references_of
from payload_lint.model.workloads.alternatives import copies_beside
from payload_lint.model.workloads.chain import any_one_of, link
from payload_lint.model.workloads.selectors import has_labels, selects
from payload_lint.model.workloads.services import (
    certificates_of,
    declared_ports,
    endpoint_ports,
    may_listen_on,
    mounted_secrets,
    perhaps_selected,
    pods_behind,
    port_values,
    ports_behind,
    services_behind,
    services_of,
    watched_namespaces,
)
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import shortened
from payload_lint_rules.needs.near_selectors import MOST_CANDIDATES, near_selectors
from payload_lint_rules.operator.chain_findings import with_levels

CODES = {
    "own-pods": Code(
        "A workload's selector misses its own pod template.",
        "error",
        blocks="both",
        remedy="give the pod template the labels that the selector asks for",
        about_several_fields=True,
    ),
    "shared": Code("Two workloads on one cluster select each other's pods."),
    "no-match": Code(
        "A Service, a monitor, a budget, an affinity or a NetworkPolicy selects nothing that ships.",
        assumes="no operator creates an object with these labels at run time",
    ),
    "variant": Code("It misses one variant of what it selects."),
    "left-out": Code(
        "Some standalone clusters get it, and nothing that it selects.",
        assumes="no operator creates pods with these labels on those clusters",
    ),
    "port": Code(
        "It, or a caller such as a webhook or a Route, names a port that is not there.",
        remedy="name a port that it has, or add this one",
    ),
    "port-number": Code(
        "A Service leads to a port that the pod mentions nowhere.",
        remedy="name the port that the pod listens on",
        default_in_bundles=False,
        assumes="the program does not listen on that port by default",
    ),
}


@link("scraping")
def endpoint_faults(payload: Payload) -> Iterator[Finding]:
    """A Service must select pods that have its ports, and a monitor or a webhook a Service that has theirs."""
    for service in payload.of_kind("Service"):
        yield from _service(service, payload)
    for monitor in payload.of_kind("ServiceMonitor"):
        yield from _monitor(monitor, payload)
    for caller in payload.live:
        for reference in references_of(caller, payload.kinds):
            yield from _called_ports(caller, reference, payload)


@rule("selector-mismatch", "warning", codes=CODES, links=[endpoint_faults], origins=("payload", "operand", "bundle"))
def selector_mismatch(payload: Payload) -> Iterator[Finding]:
    """A Service or ServiceMonitor that selects nothing, or names a port that does not exist.

    Nothing fails: there are just no endpoints, or no metrics. Each variant is judged on the clusters that get it.
    Operators create pods and Services at run time, so a selector that matches nothing is reported only in an
    operator's own namespace, where a shipped object nearly matches, or where a serving certificate shows which was
    meant. It is an error if a workload's selector misses its own pod template, which the API server refuses.

    ```diff
     # manifests/01_service.yaml
     apiVersion: v1
     kind: Service
     metadata: {name: lamp-metrics, namespace: default}
     spec:
    -  selector: {app: lamp-operators}
    +  selector: {app: lamp-operator}
       ports: [{name: https, port: 8443}]
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp-operator}}
       template:
         metadata: {labels: {app: lamp-operator}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    for workload in payload.of_kind("Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"):
        selector = workload["spec"]["selector"]
        if selects(selector, workload.pod_labels.mapping) is NO:
            related = [Related(workload.pod_labels, "the pods have these labels")]
            message = f"the selector of {workload} does not match its own pods"
            yield Finding(selector, message, code="own-pods", related=related, effect="the API server will refuse it")
    yield from _shared_selectors(payload)
    if not kind_may_be_unread(payload, *WORKLOADS):
        yield from near_selectors(payload)
    yield from with_levels(endpoint_faults(payload), payload, never_merged=("port", "port-number"))


def _shared_selectors(payload: Payload) -> Iterator[Finding]:
    """Mostly these are variants of one program that were meant for different clusters."""

    def selection(workload: Manifest) -> tuple[str, str]:
        return workload.namespace, json.dumps(workload["spec"]["selector"].value, sort_keys=True)

    workloads = payload.without_operands.of_kind("Deployment", "DaemonSet", "StatefulSet")
    for alike in grouped((m for m in workloads if m["spec"]["selector"]), selection).values():
        for first, second in pairwise(alike):
            witness = first.identity != second.identity and payload.find_cluster(first, second)
            if witness:
                yield Finding(
                    second["spec"]["selector"],
                    f"{second} has the same selector as {first}",
                    code="shared",
                    evidence=evidence_from(first, second),
                    related=[Related(first["spec"]["selector"], f"{first} has the same selector")],
                    witness=witness,
                    effect="both will run, and whatever selects the pods of one gets those of the other too",
                    remedy="keep them to different clusters, or give their pods different labels",
                    fingerprint=first.name,
                )


def _service(service: Manifest, payload: Payload) -> Iterator[Finding]:
    selector = service["spec"]["selector"]
    chosen = pods_behind(payload, service)
    if not selector or any_from_index(chosen) or kind_may_be_unread(payload, *WORKLOADS):
        return
    yield from _selection(service, selector, payload.among(service.namespace, *WORKLOADS), chosen, payload)
    for entry in service["spec"]["ports"]:
        yield from _named_port(service, entry["targetPort"], chosen, payload)
        yield from _numbered_port(service, entry, chosen, payload)


def _monitor(monitor: Manifest, payload: Payload) -> Iterator[Finding]:
    spec, namespaces = monitor["spec"], watched_namespaces(monitor)
    chosen = services_behind(payload, monitor)
    if not namespaces or any_from_index(chosen):
        return
    candidates = [service for name in namespaces for service in payload.among(name, "Service")]
    yield from _selection(monitor, spec["selector"]["matchLabels"], candidates, chosen, payload)
    if spec["selector"] or all(is_operator_namespace(payload, name) for name in namespaces):
        for endpoint in spec["endpoints"]:
            yield from _named_port(monitor, endpoint["port"], chosen, payload)
            if not endpoint["port"]:
                yield from _target_port(monitor, endpoint["targetPort"], chosen, payload)


def _target_port(monitor: Manifest, at: Field, services: list[Manifest], payload: Payload) -> Iterator[Finding]:
    """Prometheus keeps only the targets whose container declares that port."""
    pods = [(service, pod) for service in services for pod in from_files(pods_behind(payload, service))]
    declared = [value for _, pod in pods for key in ("name", "containerPort") for value in port_values(pod, key)]
    if at and pods and at.equals(*declared) is NO:
        service, pod = pods[0]
        message = f"{monitor} scrapes the container port {shortened(str(at.value))}, which {pod} does not declare"
        fault = _mismatch("port", monitor, service, at, message, payload)
        yield fault._replace(remedy="name a port of the container, not of the Service")


def _mismatch(code: str, chooser: Manifest, partner: Manifest, at: Field, message: str, payload: Payload) -> Finding:
    """A mismatch between a Service or a monitor and what it selects, in the chain of the workload behind them."""
    behind = pods_behind(payload, partner) if partner.is_a("Service") else [partner]
    workload = next((m for m in from_files(behind) if payload.find_cluster(m, chooser, partner)), chooser)
    effects = {"Service": "it will have no endpoints", "ServiceMonitor": "nothing will be scraped"}
    effect = effects.get(chooser.kind, "its calls will fail")
    return Finding(
        at, message, code=code, workload=workload, effect=effect, requires=[chooser, partner], blocks="nothing"
    )


def _selection(
    chooser: Manifest, wanted: Field, candidates: list[Manifest], chosen: list[Manifest], payload: Payload
) -> Iterator[Finding]:
    if not chosen:
        meant = _meant(chooser, wanted, candidates, payload)
        if meant and not perhaps_selected(payload, chooser):
            fault = _mismatch("no-match", chooser, meant, wanted, f"{chooser} selects nothing that ships", payload)
            yield fault._replace(
                related=[Related(_labels(meant), f"the labels of {meant}")],
                remedy="make the selector and the labels agree",
                evidence="guess",
            )
        return
    identities, taken = dict.fromkeys(manifest.identity for manifest in chosen), set(chosen)
    copies = (copy for identity in identities for copy in copies_beside(payload, identity, chooser))
    variants = [copy for copy in copies if copy not in taken]
    for variant in variants:
        message = f"{chooser} selects only some variants of {variant}"
        yield _mismatch("variant", chooser, variant, wanted, message, payload)._replace(
            related=[Related(_labels(variant), "these labels do not match")],
            remedy="give every variant the labels",
            fixed_by=any_one_of(chosen),
        )
    message = f"{chooser} ships to clusters that do not get {chosen[0]}, which it selects"
    yield _mismatch("left-out", chooser, chosen[0], wanted, message, payload)._replace(
        workload=chooser,
        requires=[],
        related=[Related(chosen[0].metadata["annotations"], f"those clusters do not get {chosen[0]}")],
        remedy="ship it only to the clusters that get what it selects, or ship that to all of its clusters",
        fixed_by=any_one_of(chosen + variants),
        within=standalone(payload.release),  # on hosted clusters, HyperShift runs many operators elsewhere
        evidence="guess",
    )


def _named_port(chooser: Manifest, at: Field, chosen: list[Manifest], payload: Payload) -> Iterator[Finding]:
    if not at.is_set or not at.text:
        return

    def may_have_port(manifest: Manifest) -> bool:
        return at.equals(*port_values(manifest, "name")) is not NO

    for lacking in filterfalse(may_have_port, chosen):
        having = list(filter(may_have_port, [*chosen, *perhaps_selected(payload, chooser)]))
        hint = did_you_mean(at.text, map(str, port_values(lacking, "name")))
        message = f'{chooser} names the port "{at.text}", which {lacking} lacks{hint}'
        yield _mismatch("port", chooser, lacking, at, message, payload)._replace(
            related=[Related(lacking.title, f"the selector matches {lacking}")],
            fixed_by=any_one_of(having),
            fingerprint=at.text,
        )


def _numbered_port(service: Manifest, entry: Field, chosen: list[Manifest], payload: Payload) -> Iterator[Finding]:
    """A Service whose one port leads nowhere, while the pod declares another that no Service leads to.

    Programs often listen on ports that nothing mentions, so without that spare port there is no sign of a mistake.
    """
    at = entry["targetPort"] or entry["port"]
    if type(at.value) is not int or len(service["spec"]["ports"]) > 1:
        return
    having = [workload for workload in chosen if may_listen_on(workload, at, payload)]
    for lacking in (workload for workload in chosen if workload not in having):
        used = [port.number for other in services_of(payload, lacking) for _, port in ports_behind(other, lacking)]
        spare = [port for port in declared_ports(lacking) if port["containerPort"].value not in used]
        if spare and set(perhaps_selected(payload, service)) <= set(chosen):
            message = f"{service} leads to the port {at.value}, which {lacking} mentions nowhere"
            yield _mismatch("port-number", service, lacking, at, message, payload)._replace(
                effect="nothing will answer there",
                related=[Related(spare[0], "no Service leads to this port")],
                fixed_by=any_one_of(having),
                evidence="guess",
                fingerprint=str(at.value),
            )


def _called_ports(caller: Manifest, reference: Reference, payload: Payload) -> Iterator[Finding]:
    by_endpoint = reference.entry.get("by_endpoint")
    for at, port in ports_named_by(reference):
        for service in from_files(copies_beside(payload, reference.target, caller)):
            numbers = endpoint_ports(service, payload) if by_endpoint else port_values(service, "port")
            if is_among(_as_text(port), [*map(_as_text, numbers), *port_values(service, "name")]) is not NO:
                continue
            message = f"{caller} calls the port {shortened(str(port))}, which {service} lacks"
            fault = _mismatch("port", caller, service, at, message, payload)
            if by_endpoint:
                message = f"{caller} names the port {shortened(str(port))}, to which {service} does not lead"
                fault = fault._replace(message=message, remedy="give the name of the Service's port")
            yield fault._replace(related=[Related(service["spec"]["ports"], f"the ports of {service}")])


def _as_text(port: Any) -> Any:
    """The router takes "8080" for the number."""
    return str(port) if type(port) is int else port


def _labels(manifest: Manifest) -> Field:
    return manifest.pod_labels if manifest.is_a(*WORKLOADS) else manifest.metadata["labels"]


def _meant(chooser: Manifest, wanted: Field, candidates: list[Manifest], payload: Payload) -> Manifest | None:
    """What a selector that matches nothing was meant for. With no sign of that, it is for what an operator creates."""
    if len(candidates) > MOST_CANDIDATES:
        where = f'what a selector was meant for in "{chooser.namespace}"'
        payload.solver.given_up.add(f"guessing {where}, which has over {MOST_CANDIDATES} candidates")
        return None
    partner = _named_partner(chooser, candidates, payload)
    if partner:
        return partner
    kind = "Deployment" if chooser.kind == "Service" else "Service"
    if any_from_index(candidates) or may_be_unread(payload, identify(kind, chooser.namespace, chooser.namespace)):
        return None
    if chooser.kind == "ServiceMonitor" and not candidates:  # the operator's one Service has gone
        own = (name for name in watched_namespaces(chooser) if is_operator_namespace(payload, name))
        return next((m for name in own for m in from_files(payload.among(name, "Deployment"))), None)
    return next((candidate for candidate in candidates if _resembles(wanted, candidate, payload)), None)


def _named_partner(chooser: Manifest, candidates: list[Manifest], payload: Payload) -> Manifest | None:
    """The workload that mounts a Service's certificate, or the Service whose certificate a monitor expects."""
    secrets = {at.text for at in certificates_of(chooser)}
    mounting = [pod for pod in candidates if secrets and secrets & mounted_secrets(pod)]
    hosts = (endpoint["tlsConfig"]["serverName"].text.split(".") for endpoint in chooser["spec"]["endpoints"])
    named = [m for host in hosts if len(host) > 2 for m in payload.live_variants(identify("Service", host[1], host[0]))]
    return next((manifest for manifest in mounting + named if not manifest.origin.is_index), None)


def _resembles(wanted: Field, candidate: Manifest, payload: Payload) -> bool:
    values, labels = ({at.text for _, at in field.items() if at.text} for field in (wanted, _labels(candidate)))
    if any(near_miss(value, labels) for value in values) or (values and values <= labels):
        return True
    if values and has_labels(wanted.mapping, candidate.labels) is YES:
        return True  # the labels are on the workload, and not on its pods
    # If some Service selects the workload, another that misses it is likely for an operand's pods.
    has_service = bool(services_of(payload, candidate))
    return is_operator_namespace(payload, candidate.namespace) and not has_service

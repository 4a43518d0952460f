"""A Service must select pods that have its ports, and a monitor or a webhook a Service that has theirs."""

from collections.abc import Iterator

from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.guesses import is_operator_namespace, may_be_unread
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import CRD, WEBHOOKS, WORKLOADS, Manifest, identify
from payload_lint.model.needs.needs import Need
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break, each
from payload_lint.model.workloads.services import (
    certificates_of,
    declared_ports,
    may_listen_on,
    mounted_secrets,
    pods_behind,
    services_behind,
    services_of,
    target_of,
    watched_namespaces,
)
from payload_lint.util.wording import did_you_mean, near_miss, shortened

_MOST_CANDIDATES = 100  # each selector that matches nothing is compared with every one


def endpoint_breaks(payload: Payload) -> Iterator[Break]:
    for service in payload.of_kind("Service"):
        if selector := service["spec"]["selector"]:
            candidates, chosen = payload.among(service.namespace, *WORKLOADS), pods_behind(payload, service)
            yield from _selection(service, selector, candidates, chosen, payload)
            for entry in service["spec"]["ports"]:
                yield from _named_port(service, entry["targetPort"], chosen, payload)
                yield from _numbered_port(service, entry, chosen, payload)
    for monitor in payload.of_kind("ServiceMonitor"):
        spec, namespaces = monitor["spec"], watched_namespaces(monitor)
        candidates, chosen = (
            [s for name in namespaces for s in payload.among(name, "Service")],
            services_behind(payload, monitor),
        )
        if namespaces:
            yield from _selection(monitor, spec["selector"]["matchLabels"], candidates, chosen, payload)
        if spec["selector"] or all(is_operator_namespace(payload, name) for name in namespaces):
            yield from (
                found for entry in spec["endpoints"] for found in _named_port(monitor, entry["port"], chosen, payload)
            )
    for caller in payload.of_kind(*WEBHOOKS, CRD, "APIService"):
        yield from (found for need in payload.needs(caller) if not need.hard for found in _called_port(need, payload))


def _break(code: str, chooser: Manifest, partner: Manifest, at: Field, message: str, payload: Payload) -> Break:
    """A break between a Service or a monitor and what it selects, in the chain of the workload behind them."""
    behind = pods_behind(payload, partner) if partner.is_a("Service") else [partner]
    workload = next((m for m in behind if not m.indexed and payload.find_cluster(m, chooser, partner)), chooser)
    effect = {"Service": "it will have no endpoints", "ServiceMonitor": "nothing will be scraped"}.get(
        chooser.kind, "its calls will fail"
    )
    return Break(code, workload, at, message, effect, given=[chooser, partner], stops="nothing")


def _selection(
    chooser: Manifest, wanted: Field, candidates: list[Manifest], chosen: list[Manifest], payload: Payload
) -> Iterator[Break]:
    if any(manifest.indexed for manifest in chosen):
        return
    if not chosen:
        if meant := _meant(chooser, wanted, candidates, payload):
            found = _break("no-match", chooser, meant, wanted, f"{chooser} selects nothing that ships", payload)
            yield found._replace(
                related=[(_labels(meant), f"the labels of {meant}")],
                remedy="make the selector and the labels agree",
                evidence="guess",
            )
        return
    identities, taken = dict.fromkeys(manifest.identity for manifest in chosen), set(chosen)
    variants = [other for identity in identities for other in payload.live_variants(identity) if other not in taken]
    for variant in variants:
        found = _break(
            "variant", chooser, variant, wanted, f"{chooser} selects only some variants of {variant}", payload
        )
        yield found._replace(
            related=[(_labels(variant), "these labels do not match")],
            remedy="give every variant the labels",
            cures=each(chosen),
        )
    # On hosted clusters many Services outlive their operators, which HyperShift runs elsewhere.
    found = _break(
        "left-out",
        chooser,
        chosen[0],
        wanted,
        f"{chooser} ships to clusters that do not get {chosen[0]}, which it selects",
        payload,
    )
    yield found._replace(
        workload=chooser,
        given=[],
        related=[(chosen[0].metadata["annotations"], "is left out there")],
        remedy="give both the same annotations",
        cures=each(chosen + variants),
        within=standalone(payload.release),
        evidence="guess",
    )


def _named_port(chooser: Manifest, at: Field, chosen: list[Manifest], payload: Payload) -> Iterator[Break]:
    if not at.text or any(manifest.indexed for manifest in chosen):
        return
    names = {
        m: {port["name"].text for port in (m["spec"]["ports"] if m.is_a("Service") else declared_ports(m))}
        for m in chosen
    }
    having = [manifest for manifest in chosen if at.text in names[manifest]]
    for lacking in (manifest for manifest in chosen if manifest not in having):
        message = f'{chooser} names the port "{at.text}", which {lacking} lacks{did_you_mean(at.text, names[lacking])}'
        found = _break("port", chooser, lacking, at, message, payload)
        yield found._replace(related=[(lacking.title, "is what it selects")], cures=each(having), fingerprint=at.text)


def _numbered_port(service: Manifest, entry: Field, chosen: list[Manifest], payload: Payload) -> Iterator[Break]:
    """A Service whose one port leads nowhere, while the pod declares another that no Service leads to.

    Programs often listen on ports that nothing mentions, so without that spare port there is no sign of a mistake.
    """
    at = entry["targetPort"] or entry["port"]
    if type(at.value) is not int or len(service["spec"]["ports"]) > 1 or any(manifest.indexed for manifest in chosen):
        return
    having = [workload for workload in chosen if may_listen_on(workload, at, payload)]
    for lacking in (workload for workload in chosen if workload not in having):
        services = services_of(payload, lacking)
        used = [target.number for s in services for port in s["spec"]["ports"] if (target := target_of(port, lacking))]
        if spare := next((port for port in declared_ports(lacking) if port["containerPort"].value not in used), None):
            message = f"{service} leads to the port {at.value}, which {lacking} mentions nowhere"
            yield _break("port-number", service, lacking, at, message, payload)._replace(
                effect="nothing will answer there",
                related=[(spare, "no Service leads to this port")],
                cures=each(having),
                evidence="guess",
                fingerprint=str(at.value),
            )


def _called_port(need: Need, payload: Payload) -> Iterator[Break]:
    at = need.at.parent["port"]
    for service in (service for service in payload.live_variants(need.target) if not service.indexed):
        if (number := at.value or 443) not in [port["port"].value for port in service["spec"]["ports"]]:
            found = _break(
                "port",
                need.manifest,
                service,
                at,
                f"{need.manifest} calls the port {shortened(str(number))}, which {service} lacks",
                payload,
            )
            yield found._replace(related=[(service["spec"]["ports"], "its ports")])


def _labels(manifest: Manifest) -> Field:
    return manifest.pod_labels if manifest.is_a(*WORKLOADS) else manifest.metadata["labels"]


def _meant(chooser: Manifest, wanted: Field, candidates: list[Manifest], payload: Payload) -> Manifest | None:
    """What a selector that matches nothing was meant for. With no sign of that, it is for what an operator creates."""
    if len(candidates) > _MOST_CANDIDATES:
        where = f'what a selector was meant for in "{chooser.namespace}"'
        payload.solver.cut_offs.add(f"guessing {where}, which has over {_MOST_CANDIDATES} candidates")
        return None
    if partner := _named_partner(chooser, candidates, payload):
        return partner
    kind = "Deployment" if chooser.kind == "Service" else "Service"
    if any(c.indexed for c in candidates) or may_be_unread(
        payload, identify(kind, chooser.namespace, chooser.namespace)
    ):
        return None
    if chooser.kind == "ServiceMonitor" and not candidates:  # the operator's one Service has gone
        own = (name for name in watched_namespaces(chooser) if is_operator_namespace(payload, name))
        return next((m for name in own for m in payload.among(name, "Deployment") if not m.indexed), None)
    return next((candidate for candidate in candidates if _resembles(wanted, candidate, payload)), None)


def _named_partner(chooser: Manifest, candidates: list[Manifest], payload: Payload) -> Manifest | None:
    """The workload that mounts a Service's certificate, or the Service whose certificate a monitor expects."""
    secrets = {at.text for at in certificates_of(chooser)}
    mounting = [pod for pod in candidates if secrets and secrets & mounted_secrets(pod)]
    hosts = (endpoint["tlsConfig"]["serverName"].text.split(".") for endpoint in chooser["spec"]["endpoints"])
    named = [m for host in hosts if len(host) > 2 for m in payload.live_variants(identify("Service", host[1], host[0]))]
    return next((manifest for manifest in mounting + named if not manifest.indexed), None)


def _resembles(wanted: Field, candidate: Manifest, payload: Payload) -> bool:
    values, labels = (
        {v for v in field.mapping.values() if isinstance(v, str)} for field in (wanted, _labels(candidate))
    )
    if any(near_miss(value, labels) for value in values) or (values and values <= labels):
        return True
    # If some Service selects the workload, another that misses it is likely for an operand's pods.
    has_service = bool(services_of(payload, candidate))
    return is_operator_namespace(payload, candidate.namespace) and not has_service

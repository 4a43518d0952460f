"""From monitors and webhooks to Services, and from Services to the ports of pods."""

import re
from collections.abc import Iterator
from typing import Any

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.answers import NO, YES, equal, is_among
from payload_lint.model.manifest.field import Field, Identity
from payload_lint.model.manifest.manifest import WORKLOADS, Manifest, identify, in_load_order
from payload_lint.model.needs.needs import config_references
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.alternatives import copies_beside
from payload_lint.model.workloads.network_policy import Port
from payload_lint.model.workloads.pods import probe_ports, settings_of
from payload_lint.model.workloads.selectors import has_labels, selects
from payload_lint.read.templates.unknowns import MORE, UnknownValue, holds_unknown, is_unknown
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped_by_each

_ADDRESS_WORD = re.compile("port|addr|listen|bind|endpoint|upstream|url|host", re.IGNORECASE)


def prometheus_account(release: Release) -> Identity:
    (entry,) = release.entries("prometheus")
    return identify("ServiceAccount", entry["namespace"], entry["names"][0])


def pods_behind(payload: Payload, service: Manifest) -> list[Manifest]:
    """The workloads, of any cluster, that a Service surely selects."""
    wanted = service["spec"]["selector"].mapping
    candidates = _with_rarest(payload, service.namespace, wanted, service)
    return [m for m in candidates if m.kind != "Service" and has_labels(wanted, m.pod_labels.mapping) is YES]


def _may_select(chooser: Manifest, other: Manifest) -> bool:
    """Whether a Service may select a workload, or a ServiceMonitor a Service, once all of their values are known."""
    selector = chooser["spec"]["selector"]
    if chooser.kind == "Service":
        namespaces = [chooser.metadata["namespace"].text]
        matches = has_labels(selector.mapping, other.pod_labels.mapping)
    else:
        namespaces = watched_namespaces(chooser)
        matches = selects(selector, other.labels)
    return bool(selector) and matches is not NO and is_among(other.metadata["namespace"].text, namespaces) is not NO


def perhaps_selected(payload: Payload, chooser: Manifest) -> list[Manifest]:
    """What a Service or a ServiceMonitor may select, as far as that depends on unknown values."""
    kinds = WORKLOADS if chooser.kind == "Service" else ("Service",)
    candidates = _with_unknown_labels(payload)
    if chooser in candidates:
        return [other for other in payload.all_of_kind(*kinds) if _may_select(chooser, other)]
    return [other for other in candidates if other.is_a(*kinds) and _may_select(chooser, other)]


@once_per_payload
def _with_unknown_labels(payload: Payload) -> dict[Manifest, None]:
    """The workloads, Services and monitors whose namespace, labels or selector are not known in full."""

    def is_unsettled(manifest: Manifest) -> bool:
        fields = [manifest.pod_labels]
        if not manifest.is_a(*WORKLOADS):
            fields = [manifest.metadata["labels"], manifest["spec"]["selector"], manifest["spec"]["namespaceSelector"]]
        return any(holds_unknown(at.value) for at in (manifest.metadata["namespace"], *fields))

    return dict.fromkeys(filter(is_unsettled, payload.of_kind(*WORKLOADS, "Service", "ServiceMonitor")))


def pods_perhaps_under(payload: Payload, chooser: Manifest, selector: Field, namespace: str) -> list[Manifest]:
    """The workloads whose pods a label selector may match in a namespace."""
    wanted = selector["matchLabels"].mapping
    if is_unknown(namespace) or not namespace:
        candidates = payload.all_of_kind(*WORKLOADS)
    elif wanted and not holds_unknown(wanted):
        candidates = _with_rarest(payload, namespace, wanted, chooser)
    else:
        candidates = payload.among(namespace, *WORKLOADS)
    unsettled = [*_with_unknown_labels(payload), *payload.among("", *WORKLOADS)]
    workloads = (m for m in dict.fromkeys([*candidates, *unsettled]) if m.is_a(*WORKLOADS))
    nearby = (m for m in workloads if not (m.namespace and namespace) or equal(m.namespace, namespace) is not NO)
    return [workload for workload in nearby if selects(selector, workload.pod_labels.mapping) is not NO]


def services_of(payload: Payload, workload: Manifest) -> list[Manifest]:
    """The Services, of any cluster, that select a workload."""
    return _selecting(payload).get(workload, [])


def _with_rarest(payload: Payload, namespace: str, labels: dict[str, Any], chooser: Manifest) -> list[Manifest]:
    """The Services and workloads that have the rarest of some labels, among which are those that have them all."""
    having = (_by_label(payload).get((namespace, key, str(value)), {}) for key, value in labels.items())
    identities = min(having, key=len, default=())
    return in_load_order(copy for identity in identities for copy in copies_beside(payload, identity, chooser))


@once_per_payload
def _by_label(payload: Payload) -> dict[tuple[str, str, str], dict[Identity, None]]:
    by_label: dict[tuple[str, str, str], dict[Identity, None]] = {}
    for manifest in payload.all_of_kind(*WORKLOADS, "Service"):
        for key, value in (manifest.labels if manifest.kind == "Service" else manifest.pod_labels.mapping).items():
            by_label.setdefault((manifest.namespace, key, str(value)), {})[manifest.identity] = None
    return by_label


@once_per_payload
def _selecting(payload: Payload) -> dict[Manifest, list[Manifest]]:
    return grouped_by_each(payload.all_of_kind("Service"), lambda service: pods_behind(payload, service))


def watched_namespaces(monitor: Manifest) -> list[str]:
    """Where a monitor looks for targets; none if it looks everywhere."""
    selector = monitor["spec"]["namespaceSelector"]
    if selector["any"].is_unknown:
        return [MORE]
    if selector["any"]:
        return []
    return selector["matchNames"].texts or [monitor.metadata["namespace"].text]


def services_behind(payload: Payload, monitor: Manifest) -> list[Manifest]:
    """The Services, of any cluster, that a ServiceMonitor selects."""
    selector = monitor["spec"]["selector"]
    wanted = selector["matchLabels"].mapping
    candidates = []
    for name in watched_namespaces(monitor):
        if wanted:
            candidates += _with_rarest(payload, name, wanted, monitor)
        else:
            candidates += payload.among(name, "Service")
    return [m for m in candidates if m.kind == "Service" and selects(selector, m.labels) is YES]


def scrapes(endpoint: Field, service_port: Field) -> bool:
    """Whether an endpoint of a ServiceMonitor takes in a port of a Service. One that names no port takes in all."""
    if endpoint["port"]:
        return endpoint["port"].equals(service_port["name"].text) is YES
    return endpoint["targetPort"].value in (None, service_port["targetPort"].value, service_port["port"].value)


def declared_ports(workload: Manifest) -> list[Field]:
    return [port for container in workload.containers for port in container["ports"]]


def port_values(manifest: Manifest, key: str) -> list[Any]:
    """One field of each port that a Service or a workload has, with an unknown if it may have more."""
    if manifest.is_a("Service"):
        return manifest["spec"]["ports"].column(key)
    values = [value for container in manifest.containers for value in container["ports"].column(key)]
    if manifest.pod["containers"].is_open or manifest.pod["initContainers"].is_open:
        values.append(MORE)
    return values


def endpoint_ports(service: Manifest, payload: Payload) -> list[Any]:
    """The numbers that a Service's ports lead to, with an unknown where its pods do not show."""
    numbers: list[Any] = [MORE] if service["spec"]["ports"].is_open or not service["spec"]["selector"].is_set else []
    pods = pods_behind(payload, service)
    for entry in service["spec"]["ports"]:
        wanted = entry["targetPort"].value or entry["port"].value
        if type(wanted) is int:
            numbers.append(wanted)
        else:
            targets = [target_of(entry, pod) for pod in pods] or [None]
            numbers += [target.number if target else MORE for target in targets]
    return numbers


def target_of(service_port: Field, workload: Manifest) -> Port | None:
    """The port of a pod that a Service's port leads to, if the pod has it."""
    wanted = service_port["targetPort"].value or service_port["port"].value
    protocol = service_port["protocol"].text or "TCP"
    for port in declared_ports(workload):
        number = port["containerPort"].value
        if is_among(wanted, [port["name"].value, number]) is YES and type(number) is int:
            return Port(number, port["name"].text, protocol)
    if type(wanted) is int:
        may_be_declared = any(map(is_unknown, port_values(workload, "containerPort")))
        return Port(wanted, None if may_be_declared else "", protocol)
    return None


def ports_behind(service: Manifest, workload: Manifest) -> list[tuple[Field, Port]]:
    """Each port of a Service that leads to a port of a workload's pods, with that port."""
    targets = ((entry, target_of(entry, workload)) for entry in service["spec"]["ports"])
    return [(entry, port) for entry, port in targets if port]


def certificates_of(service: Manifest) -> Iterator[Field]:
    """The annotations in which a Service asks for a serving certificate, each naming its Secret."""
    return (at for at in map(service.annotation, keys.SERVING_CERT) if at.text and at.text != MORE)


def mounted_secrets(workload: Manifest) -> set[str]:
    """The names of the Secrets that a workload reads, optional ones included."""
    return {at["secretName"].text or at["name"].text for kind, at in config_references(workload) if kind == "Secret"}


def may_listen_on(workload: Manifest, at: Field, payload: Payload) -> bool:
    """Whether anything but the field itself suggests that a pod listens on the port which the field names.

    A pod need not declare its ports, so its settings, probes, ConfigMaps and Services count too.
    """
    services = services_of(payload, workload)
    numbers = [port["containerPort"] for port in declared_ports(workload)]
    numbers += [port["targetPort"] or port["port"] for service in services for port in service["spec"]["ports"]]
    # A pod's probes are often copies of each other, so one does not vouch for another.
    numbers += [port for c in workload.containers for _, port in probe_ports(c) if at.source is not workload]
    if any(number.value == at.value and (number.source, number.path) != (at.source, at.path) for number in numbers):
        return True
    texts = [field.text for container in workload.containers for field in settings_of(container)]
    texts += config_texts(workload, payload)
    is_mentioned = any(re.search(rf"(?<![0-9]){at.value}(?![0-9])", text) for text in texts)
    return is_mentioned or may_hide_port(workload, payload)


def may_hide_port(workload: Manifest, payload: Payload) -> bool:
    """Whether an unknown in a pod may be a port: it is one, it is named like one, or it may be any setting."""
    if any(map(is_unknown, port_values(workload, "containerPort"))):
        return True
    texts = config_texts(workload, payload)
    for container in workload.containers:
        texts += [*container["command"].texts, *container["args"].texts]
        if any(map(is_unknown, container["env"].column("name"))):
            return True
        if any(env["value"].is_unknown and _ADDRESS_WORD.search(env["name"].text) for env in container["env"]):
            return True
    unknowns = (text for text in texts if isinstance(text, UnknownValue))
    return any(text.may_be_anything or MORE in text or _ADDRESS_WORD.search(text) for text in unknowns)


def config_texts(workload: Manifest, payload: Payload) -> list[str]:
    """The values of the ConfigMaps that a workload reads."""
    names = {at["name"].text for kind, at in config_references(workload) if kind == "ConfigMap"}
    holders = (
        m for name in sorted(names) for m in payload.live_variants(identify("ConfigMap", workload.namespace, name))
    )
    return [at.text for holder in holders for at in holder["data"].strings()]

"""Prometheus must be allowed to find a monitor's targets, and must accept their certificates."""

from collections.abc import Iterator
from itertools import combinations, product

from payload_lint.model.conditions.condition import ALWAYS
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.guesses import is_operator_namespace, kind_may_be_unread
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import BINDINGS, Manifest
from payload_lint.model.needs.needs import role_of
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.rbac import Request, rbac_of
from payload_lint.model.workloads.services import (
    certificates_of,
    mounted_secrets,
    pods_behind,
    prometheus_account,
    scrapes,
    services_behind,
    target_of,
    watched_namespaces,
)
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import listed

NO_METRICS = "nothing will be scraped"


def scraping_breaks(payload: Payload) -> Iterator[Break]:
    for monitor in payload.of_kind("ServiceMonitor", "PodMonitor"):
        services = (
            [s for s in services_behind(payload, monitor) if not s.indexed] if monitor.kind == "ServiceMonitor" else []
        )
        pods = [pod for service in services for pod in pods_behind(payload, service) if not pod.indexed]
        found = Break("", monitor, monitor.title, "", NO_METRICS, given=[monitor], stops="nothing")
        for name in watched_namespaces(monitor):
            # Only where the pods ship can we be sure that no operator gives Prometheus its rights.
            if is_operator_namespace(payload, name) or any(pod.namespace == name for pod in pods):
                for pod in [pod for pod in pods if pod.namespace == name] or [monitor]:
                    yield from _discovery(found._replace(workload=pod), monitor, name, payload)
        for endpoint, service in product(monitor["spec"]["endpoints"], services):
            for entry in (entry for entry in service["spec"]["ports"] if scrapes(endpoint, entry)):
                behind = [pod for pod in pods_behind(payload, service) if not pod.indexed]
                for pod in [pod for pod in behind if target_of(entry, pod)] if behind else [monitor]:
                    yield from _tls(found._replace(workload=pod, given=[monitor, service]), endpoint, service, payload)
    yield from _shared_certificates(payload)


def _discovery(found: Break, monitor: Manifest, namespace: str, payload: Payload) -> Iterator[Break]:
    if namespace in payload.release.names("prometheus_granted_namespaces") or kind_may_be_unread(payload, *BINDINGS):
        return
    if not all(binding.has_content for binding in payload.among(namespace, "RoleBinding")):
        return
    rbac, account = rbac_of(payload), prometheus_account(payload.release)
    wanted = [("", "pods")]
    if monitor.kind == "ServiceMonitor":
        slices = monitor["spec"]["serviceDiscoveryRole"].text == "EndpointSlice"
        wanted += [("", "services"), ("discovery.k8s.io", "endpointslices") if slices else ("", "endpoints")]
    for group, resource in wanted:
        for verb in ("list", "watch"):
            grants = rbac.grants(account, Request(verb, group, resource, namespace=namespace))
            trial = found._replace(cures=grants, within=standalone(payload.release) if grants else ALWAYS)
            if not trial.witness(payload, as_meant=False):
                continue
            bindings = [binding for binding in rbac.bindings_of(account) if binding.namespace == namespace]
            roles = [role for binding in bindings if (name := role_of(binding)) for role in payload.live_variants(name)]
            yield trial._replace(
                code="no-binding",
                message=f'no binding lets Prometheus {verb} {resource} in "{namespace}" for {monitor}',
                remedy=f"bind a Role that reads {listed(name for _, name in wanted)} to {account.qualified}",
                related=[(m.title, f"{m} does not grant that there") for m in (*bindings, *roles)],
                evidence="guess",
            )
            return


def _tls(found: Break, endpoint: Field, service: Manifest, payload: Payload) -> Iterator[Break]:
    """A serving certificate is valid for the DNS names of the one Service that asked for it, and for no address."""
    monitor, tls, mounted = endpoint.source, endpoint["tlsConfig"], mounted_secrets(found.workload)
    asking = {
        other for name in mounted for other, _ in _certificate_requests(payload).get((service.namespace, name), [])
    }
    askers = sorted(asking, key=lambda other: (other is not service, other.order))
    certified = askers or ([service] if any(certificates_of(service)) else [])
    if not tls or tls["insecureSkipVerify"]:
        return
    name = tls["serverName"].text
    if not certified:
        if _is_named(name, service) and tls["caFile"].text.endswith("service-ca.crt") and found.workload is not monitor:
            yield found._replace(
                code="no-certificate",
                at=tls["serverName"],
                message=f"{monitor} expects a serving certificate for {service}, which asks for none",
                remedy=f"annotate the Service with {keys.SERVING_CERT[0]}",
                related=[(service.metadata["annotations"], "its annotations")],
                evidence="guess",
            )
    elif endpoint["scheme"].text.lower() != "https":
        message = f"{monitor} has TLS settings for an endpoint that it scrapes over plain HTTP"
        yield found._replace(
            code="scheme", at=endpoint["scheme"], message=message, remedy="write scheme: https", evidence="guess"
        )
    elif not any(_is_named(name, other) for other in certified):
        asker, has = certified[0], f'the server name "{name}"' if name else "no server name"
        yield found._replace(
            code="server-name",
            at=tls["serverName"],
            message=f"{monitor} has {has}, which does not match the certificate of {asker}",
            effect=f"the certificate will not verify, and {NO_METRICS}",
            remedy=f"write {asker.name}.{asker.namespace}.svc",
            related=[(next(certificates_of(asker)), f"{asker} asks for the certificate")],
        )


def _is_named(name: str, service: Manifest) -> bool:
    """The certificate of a headless Service also covers the names of its pods."""
    name, host = (
        name.lower().removesuffix(".").removesuffix(".cluster.local"),
        f"{service.name}.{service.namespace}.svc",
    )
    return name == host or (service["spec"]["clusterIP"].text == "None" and name.partition(".")[2] == host)


@once_per_payload
def _certificate_requests(payload: Payload) -> dict[tuple[str, str], list[tuple[Manifest, Field]]]:
    """The Services that ask for a certificate, by its Secret's namespace and name."""
    services = payload.all_of_kind("Service")
    requests = ((service, at) for service in services for at in certificates_of(service))
    return grouped(requests, lambda request: (request[0].namespace, request[1].text))


def _shared_certificates(payload: Payload) -> Iterator[Break]:
    for askers in _certificate_requests(payload).values():
        for (first, there), (second, here) in combinations(sorted(askers, key=lambda asker: not asker[0].indexed), 2):
            if first.name != second.name and not second.indexed:
                yield Break(
                    "shared-certificate",
                    next(iter(pods_behind(payload, second)), second),
                    here,
                    f'{second} asks for its certificate in the Secret "{here.text}", and so does {first}',
                    "the certificate will name only one of them, and clients of the other will refuse it",
                    "give each Service a Secret of its own",
                    related=[(there, f"{first} asks here")],
                    given=[first, second],
                    stops="nothing",
                )

"""The rule `monitoring-not-wired`."""

import re
from collections.abc import Iterator
from itertools import combinations, product

from payload_lint import (
    BINDINGS,
    Code,
    Field,
    Finding,
    Fix,
    Manifest,
    Payload,
    Related,
    SetValue,
    grouped,
    keys,
    listed,
    rule,
)
from payload_lint.model.conditions.condition import ALWAYS
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.guesses import is_operator_namespace, kind_may_be_unread
from payload_lint.model.manifest.answers import NO, YES, equal
from payload_lint.model.manifest.manifest import any_from_index, from_files, identify
from payload_lint.model.needs.needs import role_of
from payload_lint.model.payload import once_per_payload
from payload_lint.model.workloads.chain import cluster_with, link, workload_of
from payload_lint.model.workloads.pods import settings_of
from payload_lint.model.workloads.rbac import Request, rbac_of
from payload_lint.model.workloads.services import (
    certificates_of,
    mounted_secrets,
    pods_behind,
    ports_behind,
    prometheus_account,
    scrapes,
    services_behind,
    target_of,
    watched_namespaces,
)
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint_rules.operator.chain_findings import with_levels

NO_METRICS = "nothing will be scraped"
HTTPS = "write scheme: https"
CODES = {
    "namespace-label": Code("The namespace is not labelled for monitoring."),
    "no-binding": Code(
        "Prometheus may not list and watch the targets.",
        assumes="no operator gives Prometheus these rights at run time",
    ),
    "server-name": Code("`serverName` is not a name in the serving certificate."),
    "no-certificate": Code(
        "The Service asks for no serving certificate.", assumes="no operator gives the pods a certificate for that name"
    ),
    "scrape-class": Code(
        "It names a scrape class that Prometheus does not have.",
        rests_on_data=True,
        assumes="the monitoring operator has not added this scrape class",
    ),
    "scheme": Code(
        "An endpoint has TLS settings or a port that speaks TLS, and is scraped over plain HTTP.",
        assumes="the port speaks only TLS",
    ),
    "proxy-rights": Code(
        "The proxy in front of the metrics may not check Prometheus' token.",
        assumes="no operator gives the proxy these rights at run time",
    ),
    "shared-certificate": Code("Two Services ask for their certificates in one Secret."),
}


@link("scraping")
def scraping_faults(payload: Payload) -> Iterator[Finding]:
    """Prometheus must be allowed to find a monitor's targets, and must accept their certificates."""
    for monitor in payload.of_kind("ServiceMonitor", "PodMonitor"):
        services = []
        if monitor.kind == "ServiceMonitor":
            services = from_files(services_behind(payload, monitor))
        unscraped = Finding(
            monitor.title, "", workload=monitor, effect=NO_METRICS, requires=[monitor], blocks="nothing"
        )
        yield from _scrape_class(unscraped, monitor, payload)
        for name in watched_namespaces(monitor):
            for workload in _targets_in(name, monitor, services, payload):
                yield from _discovery(unscraped._replace(workload=workload), monitor, name, payload)
        for endpoint, service in product(monitor["spec"]["endpoints"], services):
            for workload in _targets_of(endpoint, monitor, service, payload):
                fault = unscraped._replace(workload=workload, requires=[monitor, service])
                yield from _tls(fault, endpoint, service, payload)
                yield from _proxy(fault, endpoint, service, payload)
    yield from _shared_certificates(payload)


@rule("monitoring-not-wired", "warning", codes=CODES, links=[scraping_faults], origins=("payload", "operand"))
def monitoring_not_wired(payload: Payload) -> Iterator[Finding]:
    """A ServiceMonitor, PodMonitor or PrometheusRule that Prometheus does not read, or cannot act on.

    The platform's Prometheus reads them only from namespaces labelled `openshift.io/cluster-monitoring: "true"`,
    and finds a monitor's targets only where a binding lets its account list them. It then checks the target's serving
    certificate, which names the one Service that asked for it.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
    +  labels: {openshift.io/cluster-monitoring: "true"}
     # manifests/05_alerts.yaml
     apiVersion: monitoring.coreos.com/v1
     kind: PrometheusRule
     metadata: {name: lamp, namespace: openshift-lamp}
     spec:
       groups: [{name: lamp, rules: [{alert: LampDark, expr: lamp_lit == 0}]}]
    ```

    Fix safety: unsafe. The namespace's alerts start to fire.
    """
    yield from with_levels(scraping_faults(payload), payload)
    monitors = payload.of_kind("ServiceMonitor", "PodMonitor", "PrometheusRule")
    for name, members in grouped(monitors, lambda monitor: monitor.namespace).items():
        variants = payload.providers.manifests(identify("Namespace", "", name))
        labelled = [m for m in variants if _may_be_labelled(m)]
        for namespace in variants:
            unseen = [monitor for monitor in members if payload.find_cluster(monitor, namespace, without=labelled)]
            if unseen:
                yield _unlabelled(namespace, unseen)


def _may_be_labelled(namespace: Manifest) -> bool:
    label = namespace.metadata["labels"][keys.CLUSTER_MONITORING]
    return equal(keys.as_written(label.value), "true") is not NO


def _unlabelled(namespace: Manifest, unseen: list[Manifest]) -> Finding:
    label = namespace.metadata["labels"][keys.CLUSTER_MONITORING]
    members = [Related(monitor.title, f"{monitor} is in this namespace") for monitor in unseen]
    finding = Finding(
        label,
        f"Prometheus ignores {unseen[0]}, as {namespace} is not labelled for it",
        code="namespace-label",
        related=members,
        effect="nothing will be scraped there, and no alert will fire",
        remedy=f'label the namespace {keys.CLUSTER_MONITORING}: "true"',
    )
    if namespace.origin.is_index:
        return finding._replace(
            at=unseen[0].title, related=[Related(label, f"{namespace} lacks the label"), *members[1:]]
        )
    if keys.CLUSTER_MONITORING in namespace.annotations:
        return finding  # the fix of misplaced-metadata moves it
    return finding._replace(fix=Fix([SetValue(label, "true")], "its alerts will start to fire"))


def _scrape_class(fault: Finding, monitor: Manifest, payload: Payload) -> Iterator[Finding]:
    at, known = monitor["spec"]["scrapeClass"], payload.release.names("scrape_classes")
    if at.text and known and at.equals(*known) is NO:
        message = f'{monitor} names the scrape class "{at.text}", which Prometheus does not have'
        yield fault._replace(
            code="scrape-class", at=at, message=message, remedy=f"write {listed(known, 'or')}", evidence="guess"
        )


def _targets_in(namespace: str, monitor: Manifest, services: list[Manifest], payload: Payload) -> list[Manifest]:
    """The workloads that a monitor scrapes in a namespace; or the monitor itself, where none is known.

    Only where the pods ship can we be sure that no operator gives Prometheus its rights.
    """
    pods = [pod for service in services for pod in from_files(pods_behind(payload, service))]
    here = [pod for pod in pods if pod.namespace == namespace]
    if not here and is_operator_namespace(payload, namespace):
        return [monitor]
    return here


def _targets_of(endpoint: Field, monitor: Manifest, service: Manifest, payload: Payload) -> list[Manifest]:
    """The workloads that an endpoint scrapes through a Service; or the monitor itself, where none ships."""
    entries = [entry for entry in service["spec"]["ports"] if scrapes(endpoint, entry)]
    pods = from_files(pods_behind(payload, service))
    if entries and not pods:
        return [monitor]
    return [pod for pod in pods if any(target_of(entry, pod) for entry in entries)]


def _discovery(fault: Finding, monitor: Manifest, namespace: str, payload: Payload) -> Iterator[Finding]:
    if namespace in payload.release.names("prometheus_granted_namespaces") or kind_may_be_unread(payload, *BINDINGS):
        return
    if is_unknown(namespace):
        return  # whoever makes that namespace may bind Prometheus in it
    if not all(binding.origin.has_content for binding in payload.among(namespace, "RoleBinding")):
        return
    rbac, account = rbac_of(payload), prometheus_account(payload.release)
    wanted = _discovered_through(monitor)
    for (resource, group), verb in product(wanted.items(), ("list", "watch")):
        grants = rbac.grants(account, Request(verb, group, resource, namespace=namespace))
        trial = fault._replace(fixed_by=grants, within=standalone(payload.release) if grants else ALWAYS)
        if not cluster_with(trial, payload, as_written=True):
            continue
        bindings = [binding for binding in rbac.bindings_of(account) if binding.namespace == namespace]
        roles = [role for name in filter(None, map(role_of, bindings)) for role in payload.live_variants(name)]
        yield trial._replace(
            code="no-binding",
            message=f'no binding lets Prometheus {verb} {resource} in "{namespace}" for {monitor}',
            remedy=f"bind a Role that reads {listed(wanted)} to {account.qualified}",
            related=[Related(m.title, f"{m} does not grant it in that namespace") for m in (*bindings, *roles)],
            evidence="guess",
            cause=" ".join(wanted),
        )
        return


def _discovered_through(monitor: Manifest) -> dict[str, str]:
    """The resources in which Prometheus looks for a monitor's targets, each with its group."""
    if monitor.kind == "PodMonitor":
        return {"pods": ""}
    if monitor["spec"]["serviceDiscoveryRole"].is_unknown:
        return {"pods": "", "services": ""}
    if monitor["spec"]["serviceDiscoveryRole"].text == "EndpointSlice":
        return {"pods": "", "services": "", "endpointslices": "discovery.k8s.io"}
    return {"pods": "", "services": "", "endpoints": ""}


def _tls(fault: Finding, endpoint: Field, service: Manifest, payload: Payload) -> Iterator[Finding]:
    """A serving certificate is valid for the DNS names of the one Service that asked for it, and for no address."""
    monitor, tls = endpoint.source, endpoint["tlsConfig"]
    has_class = monitor["spec"]["scrapeClass"] and endpoint["scheme"].text.lower() == "https"
    if not (tls or has_class) or tls["insecureSkipVerify"] or endpoint["scheme"].is_unknown:
        return
    name = tls["serverName"].text
    certified = _certified_services(workload_of(fault), service, payload)
    if service.origin.is_operand and not ("." in name and certified):
        return  # its operator may complete the name, give it a certificate, or have a CA of its own
    if not certified:
        expects_certificate = _is_named(name, service) and tls["caFile"].text.endswith("service-ca.crt")
        if expects_certificate and workload_of(fault) is not monitor:
            yield fault._replace(
                code="no-certificate",
                at=tls["serverName"],
                message=f"{monitor} expects a serving certificate for {service}, which asks for none",
                remedy=f"annotate the Service with {keys.SERVING_CERT[0]}",
                related=[Related(service.metadata["annotations"], f"{service} asks for no certificate here")],
                evidence="guess",
            )
    elif endpoint["scheme"].text.lower() != "https":
        message = f"{monitor} has TLS settings for an endpoint that it scrapes over plain HTTP"
        yield fault._replace(code="scheme", at=endpoint["scheme"], message=message, remedy=HTTPS, evidence="guess")
    elif not any(_is_named(name, other) for other in certified) and _all_are_known(name, certified, workload_of(fault)):
        asker = certified[0]
        mismatch = f'the server name "{name}", which does not match' if name else "no server name to match"
        yield fault._replace(
            code="server-name",
            at=tls["serverName"],
            message=f"{monitor} has {mismatch} the certificate of {asker}",
            effect=f"the certificate will not verify, and {NO_METRICS}",
            remedy=f"write serverName: {asker.name}.{asker.namespace}.svc",
            related=[Related(next(certificates_of(asker)), f"{asker} asks for the certificate")],
            cause=asker.identity.address,
        )


def _all_are_known(name: str, certified: list[Manifest], workload: Manifest) -> bool:
    """Whether a server name is known, and so is each Service whose certificate the workload may have."""
    names = [name, *mounted_secrets(workload)]
    names += [service.metadata[key].text for service in certified for key in ("name", "namespace")]
    return not any(map(is_unknown, names)) and not workload.pod["volumes"].is_open


def _proxy(fault: Finding, endpoint: Field, service: Manifest, payload: Payload) -> Iterator[Finding]:
    """kube-rbac-proxy speaks only TLS on its secure address, and asks the API server whose a token is."""
    workload = workload_of(fault)
    numbers = [port.number for entry, port in ports_behind(service, workload) if scrapes(endpoint, entry)]
    flags = (at for container in workload.containers for at in settings_of(container))
    flag = next((at for at in flags if _secure_port(at.text) in numbers), None)
    if flag is None or not endpoint["port"]:
        return
    if endpoint["scheme"].equals("https", "HTTPS") is NO and not endpoint["tlsConfig"]:
        message = f"{endpoint.source} scrapes over plain HTTP a port that speaks only TLS"
        related = [Related(flag, "this flag makes the port speak TLS")]
        yield fault._replace(code="scheme", at=endpoint["scheme"], message=message, related=related, remedy=HTTPS)
    if endpoint["bearerTokenFile"] and not endpoint["tlsConfig"]["certFile"] and not workload.origin.is_operand:
        related = [Related(endpoint["bearerTokenFile"], "Prometheus sends this token")]
        yield from _token_review(fault._replace(at=flag, related=related), payload)


def _token_review(fault: Finding, payload: Payload) -> Iterator[Finding]:
    rbac, account = rbac_of(payload), workload_of(fault).service_account
    names = filter(None, map(role_of, rbac.bindings_of(account)))
    roles = [role for name in names for role in payload.live_variants(name)]
    if any_from_index(roles) or kind_may_be_unread(payload, *BINDINGS):
        return  # an index keeps only some of a role's rules
    yield fault._replace(
        code="proxy-rights",
        message=f"no binding lets the proxy of {workload_of(fault)} create tokenreviews",
        remedy="bind its account to system:auth-delegator",
        fixed_by=rbac.grants(account, Request("create", "authentication.k8s.io", "tokenreviews")),
        evidence="guess",
    )


def _secure_port(flag: str) -> int | None:
    match = re.fullmatch(r"--secure-listen-address=.*:([0-9]{1,5})", flag)
    return int(match[1]) if match else None


def _certified_services(workload: Manifest, service: Manifest, payload: Payload) -> list[Manifest]:
    """The Services whose certificates a workload mounts; or failing that its own Service, if that asks for one."""
    requests = _certificate_requests(payload)
    askers = {asker for name in mounted_secrets(workload) for asker, _ in requests.get((service.namespace, name), [])}
    if not askers and any(certificates_of(service)):
        return [service]
    return sorted(askers, key=lambda asker: (asker is not service, asker.order))


def _is_named(name: str, service: Manifest) -> bool:
    """The certificate of a headless Service also covers the names of its pods."""
    name = name.lower().removesuffix(".").removesuffix(".cluster.local")
    host = f"{service.name}.{service.namespace}.svc"
    return name == host or (service["spec"]["clusterIP"].text == "None" and name.partition(".")[2] == host)


@once_per_payload
def _certificate_requests(payload: Payload) -> dict[tuple[str, str], list[tuple[Manifest, Field]]]:
    """The Services that ask for a certificate, by its Secret's namespace and name."""
    services = payload.all_of_kind("Service")
    requests = ((service, at) for service in services for at in certificates_of(service))
    return grouped(requests, lambda request: (request[0].namespace, request[1].text))


def _shared_certificates(payload: Payload) -> Iterator[Finding]:
    for askers in _certificate_requests(payload).values():
        if len({asker.name for asker, _ in askers}) == 1:
            continue
        for (first, there), (second, here) in combinations(
            sorted(askers, key=lambda asker: not asker[0].origin.is_index), 2
        ):
            is_shared = equal(first.name, second.name) is NO and equal(here.text, there.text) is YES
            if is_shared and not second.origin.is_index:
                yield Finding(
                    here,
                    f'{second} asks for its certificate in the Secret "{here.text}", and so does {first}',
                    code="shared-certificate",
                    workload=next(iter(pods_behind(payload, second)), second),
                    effect="the certificate will name only one of them, and clients of the other will refuse it",
                    remedy="give each Service a Secret of its own",
                    related=[Related(there, f"{first} names the same Secret")],
                    requires=[first, second],
                    blocks="nothing",
                )

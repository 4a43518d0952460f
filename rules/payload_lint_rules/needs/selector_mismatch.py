"""The rule `selector-mismatch`."""

from collections.abc import Iterator
from typing import Any

from payload_lint import Code, Field, Finding, Manifest, Payload, Related, rule
from payload_lint.model.guesses import is_operator_namespace, may_be_unread
from payload_lint.model.manifest.manifest import WORKLOADS, identify
from payload_lint.model.needs.needs import provided_by
from payload_lint.util.wording import did_you_mean, near_miss

CODES = {
    "own-pods": Code("A workload's selector misses its own pod template.", "error", blocks="both"),
    "no-match": Code("A Service or ServiceMonitor selects nothing that ships."),
    "port": Code("It names a port that what it selects lacks."),
}


@rule("selector-mismatch", "warning", codes=CODES)
def selector_mismatch(payload: Payload) -> Iterator[Finding]:
    """A Service or ServiceMonitor that selects nothing, or names a port that does not exist.

    Nothing fails: there are just no endpoints, or no metrics. Operators create pods and Services at run time, so this
    is reported only in an operator's own namespace, where a shipped object nearly matches, or where a serving
    certificate shows which was meant. It is an error if a workload's selector misses its own pod template,
    which the API server refuses.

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
        if not selects(selector := workload["spec"]["selector"], _labels(workload).mapping):
            related = [Related(_labels(workload), "the pods' labels")]
            message = f"the selector of {workload} does not match its own pods"
            yield Finding(selector, message, code="own-pods", related=related, effect="the API server will refuse it")
    for service in payload.of_kind("Service"):
        if selector := service["spec"]["selector"]:
            pods = [m for m in payload.in_namespace[service.namespace] if m.is_a(*WORKLOADS)]
            chosen = [pod for pod in pods if selector.mapping.items() <= _labels(pod).mapping.items()]
            ports = [port["targetPort"] for port in service["spec"]["ports"]]
            names = {port["name"].text for pod in chosen for container in pod.containers for port in container["ports"]}
            if chosen:
                yield from _wrong_ports(service, ports, names, chosen)
            else:
                yield from _unmatched(service, selector, pods, payload)
    for monitor in payload.of_kind("ServiceMonitor"):
        spec = monitor["spec"]
        if not spec["namespaceSelector"]["any"]:
            namespaces = spec["namespaceSelector"]["matchNames"].texts or [monitor.namespace]
            services = [m for name in namespaces for m in payload.in_namespace.get(name, []) if m.is_a("Service")]
            chosen = [service for service in services if selects(spec["selector"], service.labels)]
            ports = [endpoint["port"] for endpoint in spec["endpoints"]]
            names = {port["name"].text for service in chosen for port in service["spec"]["ports"]}
            if chosen and (spec["selector"] or all(is_operator_namespace(payload, name) for name in namespaces)):
                yield from _wrong_ports(monitor, ports, names, chosen)
            elif not chosen:
                yield from _unmatched(monitor, spec["selector"]["matchLabels"], services, payload)


def selects(selector: Field, labels: dict[str, Any]) -> bool:
    """Whether a Kubernetes label selector matches."""
    for term in selector["matchExpressions"]:
        key, operator = term["key"].text, term["operator"].text
        holds = key in labels and (operator.endswith(("Exists", "Exist")) or labels[key] in term["values"].texts)
        if holds != (operator in ("In", "Exists")):
            return False
    return selector["matchLabels"].mapping.items() <= labels.items()


def _labels(manifest: Manifest) -> Field:
    return (manifest.template if manifest.is_a(*WORKLOADS) else manifest)["metadata"]["labels"]


def _unmatched(chooser: Manifest, wanted: Field, candidates: list[Manifest], payload: Payload) -> Iterator[Finding]:
    kind = "Deployment" if chooser.kind == "Service" else "Service"
    all_known = not any(c.indexed for c in candidates) and not may_be_unread(
        payload, identify(kind, chooser.namespace, chooser.namespace)
    )
    if meant := _named_partner(chooser, candidates, payload) or (
        next((c for c in candidates if _resembles(wanted, c, payload)), None) if all_known else None
    ):
        yield Finding(
            wanted,
            f"{chooser} selects nothing that ships",
            code="no-match",
            evidence="guess",
            related=[Related(_labels(meant), f"the labels of {meant}")],
            effect="it will have no endpoints" if chooser.kind == "Service" else "nothing will be scraped",
            remedy="make the selector and the labels agree",
        )


def _named_partner(chooser: Manifest, candidates: list[Manifest], payload: Payload) -> Manifest | None:
    """The workload that mounts a Service's certificate, or the Service whose certificate a monitor expects."""
    certificates = set(provided_by(chooser))
    mounting = [
        pod for pod in candidates if not pod.indexed and any(need.target in certificates for need in payload.needs(pod))
    ]
    hosts = (endpoint["tlsConfig"]["serverName"].text.split(".") for endpoint in chooser["spec"]["endpoints"])
    named = [
        m for host in hosts if len(host) > 2 for m in payload.variants.get(identify("Service", host[1], host[0]), [])
    ]
    return next((m for m in mounting + named if not (m.indexed or m.tombstone)), None)


def _resembles(wanted: Field, candidate: Manifest, payload: Payload) -> bool:
    values, labels = (
        {v for v in field.mapping.values() if isinstance(v, str)} for field in (wanted, _labels(candidate))
    )
    nearly = any(near_miss(value, labels) for value in values) or (bool(values) and values <= labels)
    return nearly or (is_operator_namespace(payload, candidate.namespace) and not _has_service(candidate, payload))


def _has_service(pod: Manifest, payload: Payload) -> bool:
    """Whether some Service selects a workload. If so, another that misses it is likely for an operand's pods."""
    selectors = (m["spec"]["selector"].mapping for m in payload.in_namespace[pod.namespace] if m.is_a("Service"))
    return pod.is_a(*WORKLOADS) and any(
        wanted and wanted.items() <= _labels(pod).mapping.items() for wanted in selectors
    )


def _wrong_ports(chooser: Manifest, ports: list[Field], names: set[str], chosen: list[Manifest]) -> Iterator[Finding]:
    for port in ports:
        if port.text and port.text not in names and not any(manifest.indexed for manifest in chosen):
            message = f'{chooser} names the port "{port.text}", which {chosen[0]} lacks{did_you_mean(port.text, names)}'
            yield Finding(
                port,
                message,
                code="port",
                related=[Related(chosen[0].title, "is what it selects")],
                fingerprint=port.text,
            )

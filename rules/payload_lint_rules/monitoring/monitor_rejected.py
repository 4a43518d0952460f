"""The rule `monitor-rejected`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Payload, Related, rule
from payload_lint.model.manifest.answers import NO

REJECTED = "the Prometheus operator will leave the whole monitor out, so nothing will be scraped"
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_WRITING_ACTIONS = ("replace", "hashmod", "lowercase", "uppercase", "keepequal", "dropequal")
CODES = {
    "timeout": Code(
        "An endpoint's timeout is longer than its interval.", effect=REJECTED, remedy="shorten the timeout"
    ),
    "relabeling": Code("A relabeling has no label to write to.", effect=REJECTED, remedy="add a targetLabel"),
    "client-certificate": Code(
        "There is a client certificate without its key, or the reverse.", effect=REJECTED, remedy="name both"
    ),
    "drops-all": Code(
        "A relabeling drops whatever matches, and has no regex.",
        effect="the default regex matches everything, so no series will be stored",
        remedy="add a regex",
    ),
}


@rule("monitor-rejected", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def monitor_rejected(payload: Payload) -> Iterator[Finding]:
    """A ServiceMonitor or PodMonitor that the API server stores, and that yields no metrics.

    The Prometheus operator checks more than the schema does, and says what it rejects only in its log and its events.

    ```diff
     # manifests/05_monitor.yaml
     apiVersion: monitoring.coreos.com/v1
     kind: ServiceMonitor
     metadata: {name: lamp, namespace: openshift-monitoring}
     spec:
       selector: {}
       endpoints:
    -  - {interval: 30s, scrapeTimeout: 1m}
    +  - {interval: 30s, scrapeTimeout: 10s}
    ```
    """
    for monitor in payload.of_kind("ServiceMonitor", "PodMonitor"):
        for endpoint in (*monitor["spec"]["endpoints"], *monitor["spec"]["podMetricsEndpoints"]):
            yield from _timeout(endpoint)
            yield from _client_certificate(endpoint["tlsConfig"])
            for step in (*endpoint["relabelings"], *endpoint["metricRelabelings"]):
                yield from _relabeling(step)


def _timeout(endpoint: Field) -> Iterator[Finding]:
    timeout, interval = endpoint["scrapeTimeout"], endpoint["interval"]
    if _seconds(timeout.known_text) > _seconds(interval.known_text) > 0:
        message = f"{endpoint.source} allows a scrape {timeout.text}, and scrapes every {interval.text}"
        yield Finding(
            timeout, message, code="timeout", related=[Related(interval, "the interval between scrapes is set here")]
        )


def _seconds(duration: str) -> float:
    return sum(int(number) * _SECONDS[unit] for number, unit in re.findall("([0-9]{1,9})(ms|[smhd])", duration))


def _client_certificate(tls: Field) -> Iterator[Finding]:
    certificate, key = tls["certFile"] or tls["cert"], tls["keyFile"] or tls["keySecret"]
    if certificate.is_set and not key:
        yield Finding(certificate, f"{tls.source} has a client certificate and no key", code="client-certificate")
    elif key.is_set and not certificate:
        yield Finding(key, f"{tls.source} has a client key and no certificate", code="client-certificate")


def _relabeling(step: Field) -> Iterator[Finding]:
    action = step["action"].text.lower() or "replace"
    if action in _WRITING_ACTIONS and not step["targetLabel"]:
        yield Finding(step, f'a relabeling of {step.source} has the action "{action}" and no target', code="relabeling")
    elif action == "drop" and step.has("regex") is NO:
        yield Finding(step, f"a relabeling of {step.source} drops everything", code="drops-all")

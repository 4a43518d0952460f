"""The rule `metrics-security`."""

import re
from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Payload, rule
from payload_lint.model.manifest.answers import NO, any_of
from payload_lint.model.workloads.pods import settings_of

CODES = {
    "plain-http": Code(
        "An endpoint is scraped without TLS.",
        in_openshift_ci=True,
        effect="the metrics will cross the network unencrypted",
        remedy="serve them over TLS, and set scheme: https",
    ),
    "skip-verify": Code(
        "The target's certificate is not checked.",
        in_openshift_ci=True,
        effect="another pod could pose as the target",
        remedy="remove insecureSkipVerify, and set the CA and the serverName",
    ),
    "token-file": Code(
        "Prometheus sends its token, where a client certificate would do.",
        effect="scrapes will fail while the API server is down",
        remedy="use a client certificate",
    ),
    "ciphers": Code(
        "kube-rbac-proxy offers Go's default cipher suites.",
        effect="it will offer ciphers that security scans reject",
        remedy="add --tls-cipher-suites",
    ),
    "verbose-proxy": Code(
        "kube-rbac-proxy logs so much that tokens are among it.",
        effect="whoever reads its log will see tokens",
        remedy="lower its --v",
    ),
}


@rule("metrics-security", "note", default=False, codes=CODES, origins=("payload", "operand"))
def metrics_security(payload: Payload) -> Iterator[Finding]:
    """Metrics that are served or scraped less safely than OpenShift asks.

    Targets are scraped over HTTPS, with their certificates checked. A client certificate, unlike a token, can be
    checked while the API server is down.

    ```diff
     # manifests/05_monitor.yaml
     apiVersion: monitoring.coreos.com/v1
     kind: ServiceMonitor
     metadata: {name: lamp, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       endpoints:
       - port: https
    +    scheme: https
    ```
    """
    for monitor in payload.of_kind("ServiceMonitor", "PodMonitor"):
        for endpoint in (*monitor["spec"]["endpoints"], *monitor["spec"]["podMetricsEndpoints"]):
            tls = endpoint["tlsConfig"]
            if endpoint["scheme"].text.lower() != "https" and not endpoint["scheme"].is_unknown:
                yield Finding(endpoint["scheme"], f"{monitor} scrapes over plain HTTP", code="plain-http")
            if tls["insecureSkipVerify"].is_set:
                yield Finding(tls["insecureSkipVerify"], f"{monitor} does not check certificates", code="skip-verify")
            if (at := endpoint["bearerTokenFile"]).is_set and not tls["certFile"]:
                yield Finding(at, f"{monitor} authenticates with a token only", code="token-file")
    for workload in payload.of_kind(*WORKLOADS):
        for container in (c for c in workload.containers if "kube-rbac-proxy" in c["name"].text + c["image"].text):
            name, flags = container["name"].text, " ".join(at.text for at in settings_of(container))
            proxy = f'the proxy "{name}" of {workload}'
            in_unknown_word = any_of(container[key].has("--tls-cipher-suites") for key in ("command", "args"))
            if "--tls-cipher-suites" not in flags and in_unknown_word is NO:
                yield Finding(
                    container["args"], f"{proxy} has no --tls-cipher-suites", code="ciphers", fingerprint=name
                )
            if re.search(r"(?<!\S)--?v[= ](?:[89]|[1-9][0-9])\b", flags):
                yield Finding(container["args"], f"{proxy} logs tokens", code="verbose-proxy", fingerprint=name)

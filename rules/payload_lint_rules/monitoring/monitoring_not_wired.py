"""The rule `monitoring-not-wired`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Payload, Related, SetValue, keys, rule
from payload_lint.model.manifest.manifest import identify
from payload_lint.model.workloads.chain import breaks
from payload_lint.util.grouping import grouped
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "namespace-label": Code("The namespace is not labelled for monitoring."),
    "no-binding": Code("Prometheus may not list and watch the targets."),
    "server-name": Code("`serverName` is not a name in the serving certificate."),
    "no-certificate": Code("The Service asks for no serving certificate."),
    "scheme": Code("An endpoint has TLS settings, and is scraped over plain HTTP."),
    "shared-certificate": Code("Two Services ask for their certificates in one Secret."),
}


@rule("monitoring-not-wired", "warning", codes=CODES)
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
    monitors = payload.of_kind("ServiceMonitor", "PodMonitor", "PrometheusRule")
    yield from findings_for(breaks(payload, "scraping"), payload)
    for name, members in grouped(monitors, lambda monitor: monitor.namespace).items():
        variants = [m for _, m in payload.providers.of(identify("Namespace", "", name)) if m]
        labelled = [m for m in variants if keys.as_written(m.labels.get(keys.CLUSTER_MONITORING)) == "true"]
        for namespace in (variant for variant in variants if variant not in labelled):
            if unseen := [monitor for monitor in members if payload.find_cluster(monitor, namespace, without=labelled)]:
                label = namespace.metadata["labels"][keys.CLUSTER_MONITORING]
                places = [
                    Related(label, f"{namespace} lacks the label"),
                    *(Related(m.title, f"{m} is in it") for m in unseen),
                ]
                misplaced = keys.CLUSTER_MONITORING in namespace.annotations
                yield Finding(
                    places.pop(namespace.indexed).at,
                    f"Prometheus ignores {unseen[0]}, as {namespace} is not labelled for it",
                    code="namespace-label",
                    related=places,
                    effect="nothing will be scraped there, and no alert will fire",
                    remedy=f'label the namespace {keys.CLUSTER_MONITORING}: "true"',
                    fix=None
                    if namespace.indexed or misplaced
                    else Fix([SetValue(label, "true")], "its alerts will start to fire"),
                )

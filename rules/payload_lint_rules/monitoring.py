"""Alerts and scrape targets that Prometheus never gets."""

import re
from collections.abc import Iterator

from payload_lint import Finding, Fix, Payload, Related, SetValue, grouped, identify, keys, re2_error, rule, shortened
from payload_lint_rules.needs.bindings import PROMETHEUS

DURATION = re.compile(r"0|(?:[0-9]+y)?(?:[0-9]+w)?(?:[0-9]+d)?(?:[0-9]+h)?(?:[0-9]+m)?(?:[0-9]+s)?(?:[0-9]+ms)?")
MATCHER = re.compile(r"""([=!]~\s*)("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`)""")
MOST_TOKENS = 2000  # the parser recurses, and a far longer expression would overflow its stack
REFUSED = "the monitoring stack refuses the whole PrometheusRule"


@rule("invalid-promql", "error")
def invalid_promql(payload: Payload) -> Iterator[Finding]:
    """An alerting or recording rule that Prometheus cannot parse.

    The admission webhook refuses the PrometheusRule, which blocks the CVO. Where the webhook is not up yet, the rules
    are never loaded.

    ```diff
     # manifests/05_alerts.yaml
     apiVersion: monitoring.coreos.com/v1
     kind: PrometheusRule
     metadata: {name: lamp, namespace: openshift-monitoring}
     spec:
       groups:
       - name: lamp
         rules:
         - alert: LampFlickers
    -      expr: rate(lamp_restarts_total[5m]} > 0
    +      expr: rate(lamp_restarts_total[5m]) > 0
    ```
    """
    for manifest in payload.of_kind("PrometheusRule"):
        for entry in (entry for group in manifest["spec"]["groups"] for entry in group["rules"]):
            name = entry["alert"].text or entry["record"].text
            if entry["expr"].text and (error := _parse_error(entry["expr"].text)):
                yield Finding(
                    entry["expr"], f'the expression of "{name}" is not PromQL: {error}', effect=REFUSED, subject=name
                )
            if not DURATION.fullmatch(entry["for"].text):
                yield Finding(
                    entry["for"], f'"{entry["for"].text}" is not a Prometheus duration', effect=REFUSED, subject=name
                )


def _parse_error(expression: str) -> str | None:
    import promql_parser

    if len(re.findall(r"[-+*/^%<>=(]|\b(?:or|and|unless|atan2)\b", expression)) > MOST_TOKENS:
        return None
    try:
        # The parser would read regular expressions as Rust does, and Prometheus reads them as Go does.
        promql_parser.parse(MATCHER.sub(r'\1".+"', expression))
    except ValueError as error:
        return shortened(str(error).partition("\n")[0], 120)
    plain = (match[2][1:-1] for match in MATCHER.finditer(expression) if "\\" not in match[2])
    return next(
        filter(None, (re2_error(pattern) for pattern in plain if not re.fullmatch(r"(?:[\w|:/-]|\.[*+]?)*", pattern))),
        None,
    )


@rule("monitoring-not-wired", "warning")
def monitoring_not_wired(payload: Payload) -> Iterator[Finding]:
    """A ServiceMonitor, PodMonitor or PrometheusRule in a namespace that Prometheus does not watch.

    The platform's Prometheus reads them only from namespaces labelled `openshift.io/cluster-monitoring: "true"`,
    and finds a monitor's targets only where a binding lets its account list them.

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
    """
    monitors = payload.of_kind("ServiceMonitor", "PodMonitor", "PrometheusRule")
    yield from _unreadable_targets(payload)
    for name, members in grouped(monitors, lambda monitor: monitor.namespace).items():
        variants = [m for _, m in payload.supply.providers(identify("Namespace", "", name)) if m]
        labelled = [m for m in variants if keys.as_written(m.labels.get(keys.CLUSTER_MONITORING)) == "true"]
        for namespace in (variant for variant in variants if variant not in labelled):
            if unseen := [monitor for monitor in members if payload.together(monitor, namespace, without=labelled)]:
                label = namespace.metadata["labels"][keys.CLUSTER_MONITORING]
                places = [
                    Related(label, f"{namespace} lacks the label"),
                    *(Related(m.title, f"{m} is in it") for m in unseen),
                ]
                misplaced = keys.CLUSTER_MONITORING in namespace.annotations
                yield Finding(
                    places.pop(namespace.indexed).at,
                    f"Prometheus ignores {unseen[0]}, as {namespace} is not labelled for it",
                    related=places,
                    effect="nothing is scraped there, and no alert fires",
                    remedy=f'label the namespace {keys.CLUSTER_MONITORING}: "true"',
                    fix=None
                    if namespace.indexed or misplaced
                    else Fix([SetValue(label, "true")], "its alerts will start to fire"),
                )


def _unreadable_targets(payload: Payload) -> Iterator[Finding]:
    """Only in an operator's own namespace can we be sure that nothing else grants Prometheus its rights."""
    granted = {binding.namespace for binding in payload.bindings.get(PROMETHEUS, [])}
    for monitor in payload.of_kind("ServiceMonitor", "PodMonitor"):
        for name in monitor["spec"]["namespaceSelector"]["matchNames"].texts or [monitor.namespace]:
            unknown = any(m.indexed and m.is_a("RoleBinding") for m in payload.in_namespace.get(name, []))
            if (
                payload.only_operators_in(name)
                and granted.isdisjoint(("", name))
                and not unknown
                and not payload.may_be_unread(identify("RoleBinding", name, name))
            ):
                yield Finding(
                    monitor.title,
                    f'no binding lets Prometheus discover the targets of {monitor} in "{name}"',
                    effect="nothing is scraped there",
                    remedy=f"bind a Role that reads services, endpoints and pods to {PROMETHEUS.qualified}",
                )

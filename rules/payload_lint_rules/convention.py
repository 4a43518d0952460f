"""What OpenShift's own tests ask of platform components. The CVO enforces none of it."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint import WORKLOADS, Field, Finding, Fix, Manifest, Payload, SetValue, keys, listed, quantity, rule

PARTITION = '{"effect": "PreferredDuringScheduling"}'


def _budgeted(payload: Payload) -> list[Manifest]:
    exempt = payload.release.names("resource_convention_exempt")
    return [workload for workload in payload.of_kind(*WORKLOADS) if workload.namespace not in exempt]


def _pod_annotation(workload: Manifest, key: str) -> Field:
    return workload.template["metadata"]["annotations"][key]


@rule("alert-convention", "note", default=False)
def alert_convention(payload: Payload) -> Iterator[Finding]:
    """An alert without the severity, texts or runbook that the console and support rely on.

    It needs a CamelCase name, a `severity` of `critical`, `warning` or `info`, a `summary` and a `description`. A
    critical alert needs a `runbook_url`, and any such URL is HTTP or HTTPS. One whose expression aggregates the
    namespace away needs a `namespace` label.

    ```diff
     # manifests/05_alerts.yaml
     apiVersion: monitoring.coreos.com/v1
     kind: PrometheusRule
     metadata: {name: lamp, namespace: openshift-monitoring}
     spec:
       groups:
       - name: lamp
         rules:
         - alert: LampDark
           expr: lamp_lit == 0
           labels: {severity: warning}
    -      annotations: {message: The lamp is dark.}
    +      annotations: {summary: The lamp is dark., description: It has given no light for an hour.}
    ```
    """
    for manifest in payload.of_kind("PrometheusRule"):
        for alert in (entry for group in manifest["spec"]["groups"] for entry in group["rules"] if entry["alert"].text):
            name, texts, severity = alert["alert"].text, alert["annotations"], alert["labels"]["severity"].text
            runbook = texts["runbook_url"].text
            wants = {
                "a CamelCase name": not re.fullmatch(r"[A-Z][A-Za-z0-9]*", name),
                "a severity of critical, warning or info": severity not in ("critical", "warning", "info"),
                "a namespace label": not alert["labels"]["namespace"] and _drops_namespace(alert["expr"].text),
                "a summary": not texts["summary"],
                "a description": not texts["description"],
                "an HTTP runbook_url": (runbook or severity == "critical")
                and not runbook.startswith(("http://", "https://")),
            }
            for lacking in (want for want, unmet in wants.items() if unmet):
                yield Finding(alert["alert"], f'the alert "{name}" lacks {lacking}', subject=f"{name}: {lacking}")


def _drops_namespace(expression: str) -> bool:
    aggregates = re.search(r"\b(?:sum|count|min|max|avg|absent|vector)\s*(?:\(|by\b)", expression)
    return aggregates is not None and "namespace" not in expression


@rule("priority-class", "note", default=False)
def priority_class(payload: Payload) -> Iterator[Finding]:
    """A platform pod without a platform priority class.

    Without `system-cluster-critical`, `system-node-critical` or `openshift-user-critical`, users' pods can preempt it.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
    +  priorityClassName: system-cluster-critical
       containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    accepted = payload.release.names("platform_priority_classes")
    for workload in payload.of_kind(*WORKLOADS):
        at = workload.pod["priorityClassName"]
        if not any(fnmatchcase(at.text, pattern) for pattern in accepted):
            yield Finding(at, f"{workload} has no platform priority class", remedy=f"use {listed(accepted, 'or')}")


@rule("resource-requests", "note", default=False)
def resource_requests(payload: Payload) -> Iterator[Finding]:
    """A container that requests no memory or no CPU.

    The scheduler then counts it as free, and it is the first to starve. CPU is waived for a pod that is annotated for
    workload partitioning.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: operator
         image: example.com/lamp
    +    resources: {requests: {cpu: 10m, memory: 50Mi}}
    ```
    """
    for workload in _budgeted(payload):
        wanted = ["memory"] if _pod_annotation(workload, keys.WORKLOAD_PARTITION) else ["cpu", "memory"]
        for container in workload.pod["containers"]:
            requests, name = container["resources"]["requests"], container["name"].text
            for resource in (resource for resource in wanted if not quantity(requests[resource].value)):
                yield Finding(requests[resource], f'the container "{name}" of {workload} requests no {resource}')


@rule("resource-limits", "note", default=False)
def resource_limits(payload: Payload) -> Iterator[Finding]:
    """A container with a CPU or memory limit.

    Platform components grow with the cluster, and a limit turns that into throttling or a crash loop.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: operator
         image: example.com/lamp
    -    resources: {limits: {memory: 50Mi}}
    +    resources: {requests: {memory: 50Mi}}
    ```
    """
    for workload in _budgeted(payload):
        for container in workload.containers:
            for resource, limit in container["resources"]["limits"].items():
                if resource in ("cpu", "memory"):
                    yield Finding(
                        limit, f'the container "{container["name"].text}" of {workload} limits its {resource}'
                    )


@rule("workload-partitioning", "note", default=False)
def workload_partitioning(payload: Payload) -> Iterator[Finding]:
    """A pod that is not marked as a management workload, or a namespace that does not allow the mark.

    On clusters that reserve CPUs for the platform, it runs on those meant for users.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata:
       name: lamp
       namespace: default
    +  annotations: {target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'}
     spec:
       containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        if not (at := _pod_annotation(workload, keys.WORKLOAD_PARTITION)):
            fix = Fix([SetValue(at, PARTITION)], "the pods will move to the reserved CPUs")
            yield Finding(
                at, f"the pods of {workload} lack {keys.WORKLOAD_PARTITION}", remedy=f"set it to {PARTITION}", fix=fix
            )
    for namespace in payload.of_kind("Namespace"):
        at = namespace.annotation("workload.openshift.io/allowed")
        if not at and any(manifest.is_a(*WORKLOADS) for manifest in payload.in_namespace.get(namespace.name, [])):
            fix = Fix([SetValue(at, "management")], "its marked pods will move to the reserved CPUs")
            yield Finding(at, f"{namespace} lacks {at.path[-1]}", remedy="set it to management", fix=fix)


@rule("required-scc", "note", default=False)
def required_scc(payload: Payload) -> Iterator[Finding]:
    """A pod that does not pin its security context constraint.

    Without `openshift.io/required-scc`, a constraint that an administrator adds can be chosen for it, and break it.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata:
       name: lamp
       namespace: default
    +  annotations: {openshift.io/required-scc: restricted-v2}
     spec:
       containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        if not (at := _pod_annotation(workload, keys.REQUIRED_SCC)):
            yield Finding(
                at, f"the pods of {workload} lack {keys.REQUIRED_SCC}", remedy="name the least constraint that fits"
            )


@rule("termination-message-policy", "note", default=False)
def termination_message_policy(payload: Payload) -> Iterator[Finding]:
    """A container whose crash leaves no message in the pod's status.

    With `FallbackToLogsOnError`, the end of the log survives the container.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: operator
         image: example.com/lamp
    +    terminationMessagePolicy: FallbackToLogsOnError
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        for container in workload.containers:
            if (at := container["terminationMessagePolicy"]).text != "FallbackToLogsOnError":
                message = f'the container "{container["name"].text}" of {workload} does not fall back to its log'
                remedy = "set terminationMessagePolicy: FallbackToLogsOnError"
                yield Finding(at, message, remedy=remedy, fix=Fix([SetValue(at, "FallbackToLogsOnError")]))


@rule("networkpolicy-named-port", "note", default=False)
def networkpolicy_named_port(payload: Payload) -> Iterator[Finding]:
    """A NetworkPolicy that gives a port by name.

    OVN-Kubernetes does not honour named ports, so the policy does not do what it says.

    ```diff
     # manifests/03_policy.yaml
     apiVersion: networking.k8s.io/v1
     kind: NetworkPolicy
     metadata: {name: lamp-metrics, namespace: default}
     spec:
       podSelector: {}
    -  ingress: [{ports: [{port: metrics}]}]
    +  ingress: [{ports: [{port: 8443}]}]
    ```
    """
    for policy in payload.of_kind("NetworkPolicy"):
        for entry in (*policy["spec"]["ingress"], *policy["spec"]["egress"]):
            for port in (item["port"] for item in entry["ports"] if item["port"].text):
                yield Finding(
                    port, f'{policy} names the port "{port.text}"', remedy="give its number", subject=port.text
                )

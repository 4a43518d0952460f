"""Workloads and their pods."""

import re

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import Refusals, labels, metadata, repeats, selector
from payload_lint.model.schema.keywords import quantity
from payload_lint.util.wording import did_you_mean

_HANDLERS = ("exec", "httpGet", "tcpSocket", "grpc")
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_FIELD_PATH = re.compile(
    r"metadata\.(?:name|namespace|uid|(?:labels|annotations)\[.+\])|spec\.(?:nodeName|host|serviceAccountName)"
    r"|status\.(?:host|pod)IPs?"
)


def workload_refusals(workload: Manifest) -> Refusals:
    pod, spec = workload.pod, workload["spec"]
    if workload.kind != "Pod":
        yield from metadata(workload.template["metadata"])
    yield from labels(pod["nodeSelector"])
    yield from repeats(container["name"] for container in workload.containers)
    yield from repeats(volume["name"] for volume in pod["volumes"])
    policy = pod["restartPolicy"]
    if workload.is_a("Job", "CronJob") and pod and policy.text in ("", "Always"):
        yield policy, "must be OnFailure or Never"
    elif not workload.is_a("Job", "CronJob", "Pod") and policy.text in ("OnFailure", "Never"):
        yield policy, "must be Always"
    if spec["strategy"]["type"].text == "Recreate" and spec["strategy"]["rollingUpdate"].value is not None:
        yield spec["strategy"]["rollingUpdate"], "may not be set when the type is Recreate"
    for volume in pod["volumes"]:
        if sum(isinstance(value, dict) for value in volume.mapping.values()) > 1:
            yield volume, "has more than one source"
    for toleration in pod["tolerations"]:
        exists = toleration["operator"].text == "Exists"
        if toleration["value"].text if exists else not toleration["key"].text:
            yield toleration, "may have no value with the operator Exists, and needs a key with any other"
        elif toleration["tolerationSeconds"].value is not None and toleration["effect"].text != "NoExecute":
            yield toleration["tolerationSeconds"], "needs the effect NoExecute"
    volumes = {volume["name"].text for volume in pod["volumes"]} | {
        c["metadata"]["name"].text for c in spec["volumeClaimTemplates"]
    }
    for container in workload.containers:
        yield from _container(container, volumes)
    yield from _host(workload)
    yield from _rollout(workload)
    for container in pod["initContainers"]:
        for key in (*_PROBES, "lifecycle") if container["restartPolicy"].text != "Always" else ():
            if container[key].value is not None:
                yield container[key], "is allowed in an init container only with restartPolicy: Always"
    if pod["dnsPolicy"].text == "None" and not pod["dnsConfig"]["nameservers"]:
        yield pod["dnsConfig"], "needs a name server when dnsPolicy is None"
    schedule = spec["schedule"].text if workload.is_a("CronJob") else ""
    if schedule and not schedule.startswith(("@", "TZ=", "CRON_TZ=")) and len(schedule.split()) != 5:
        yield spec["schedule"], "must have five fields"


def _host(workload: Manifest) -> Refusals:
    pod, taken = workload.pod, set()
    if pod["hostUsers"].value is False:
        yield from ((pod[key], "cannot be true beside hostUsers: false") for key in ("hostPID", "hostIPC") if pod[key])
    if pod["shareProcessNamespace"] and pod["hostPID"]:
        yield pod["shareProcessNamespace"], "cannot be true beside hostPID"
    for port in (port for container in pod["containers"] for port in container["ports"] if port["hostPort"]):
        key = (str(port["hostPort"].value), port["protocol"].text or "TCP", port["hostIP"].text)
        if key in taken:
            yield port, f"repeats the host port {key[0]}"
        elif pod["hostNetwork"] and port["containerPort"] and port["hostPort"].value != port["containerPort"].value:
            yield port["hostPort"], "must equal containerPort on the host network"
        taken.add(key)


def _rollout(workload: Manifest) -> Refusals:
    spec, zero = workload["spec"], (0, "0%")
    if not workload.is_a("Deployment", "DaemonSet"):
        return
    yield from selector(spec["selector"])
    rolling = (spec["strategy"] if workload.is_a("Deployment") else spec["updateStrategy"])["rollingUpdate"]
    surge, unavailable = rolling["maxSurge"], rolling["maxUnavailable"]
    for amount in (
        amount for amount in (surge, unavailable) if amount.text and not re.fullmatch("[0-9]+%", amount.text)
    ):
        yield amount, "must be a number or a percentage"
    if unavailable.value in zero and (surge.value in zero or (surge.value is None and workload.is_a("DaemonSet"))):
        yield unavailable, "may not be 0 when maxSurge is 0"
    elif spec["updateStrategy"]["type"].text == "OnDelete":
        return
    elif workload.is_a("DaemonSet") and surge.value not in (None, *zero) and unavailable.value not in zero:
        yield surge, "needs maxUnavailable: 0"
    if workload.is_a("Deployment") and workload.pod["activeDeadlineSeconds"].value is not None:
        yield workload.pod["activeDeadlineSeconds"], "is not supported in a Deployment"


def _container(container: Field, volumes: set[str]) -> Refusals:
    for name in (mount["name"] for mount in container["volumeMounts"]):
        if name.text and name.text not in volumes:
            yield name, f'names no volume: "{name.text}"{did_you_mean(name.text, volumes)}'
    yield from repeats(mount["mountPath"] for mount in container["volumeMounts"])
    yield from repeats(port["name"] for port in container["ports"])
    for mount in container["volumeMounts"]:
        if mount["subPath"].text.startswith("/") or ".." in mount["subPath"].text.split("/"):
            yield mount["subPath"], 'must be a relative path with no ".."'
        if mount["mountPropagation"].text == "Bidirectional" and not container["securityContext"]["privileged"]:
            yield mount["mountPropagation"], "can be Bidirectional only in a privileged container"
    for env in container["env"]:
        if (path := env["valueFrom"]["fieldRef"]["fieldPath"]).text and not _FIELD_PATH.fullmatch(path.text):
            yield path, "is not a field that a variable can take"
        if "valueFrom" in env and env["value"].text and env["valueFrom"].value is not None:
            yield env, "has both value and valueFrom"
    for resource, request in container["resources"]["requests"].items():
        amount, limit = quantity(request.value), quantity(container["resources"]["limits"][resource].value)
        if amount is not None and limit is not None and amount > limit * (1 + 1e-9):
            yield request, "is more than the limit"
    for probe in (container[name] for name in _PROBES):
        if probe.value is not None and sum(probe[handler].value is not None for handler in _HANDLERS) != 1:
            yield probe, "needs exactly one of exec, httpGet, tcpSocket and grpc"
        if probe.path[-1] != "readinessProbe" and probe["successThreshold"].value not in (None, 0, 1):
            yield probe["successThreshold"], "must be 1"
    context = container["securityContext"]
    if context["privileged"] and context["allowPrivilegeEscalation"].value is False:
        yield context["allowPrivilegeEscalation"], "cannot be false in a privileged container"

"""Workloads and their pods."""

import re

from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import Refusals, breaks_one_of, labels, metadata, repeats, selector
from payload_lint.util.quantities import amount_of
from payload_lint.util.wording import did_you_mean

_DEFAULT_DEADLINE = 600
_NAMED_SCHEDULES = [[f"@{name}"] for name in ("yearly", "annually", "monthly", "weekly", "daily", "midnight", "hourly")]
_SCHEDULE_FIELDS = (
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)
_HANDLERS = ("exec", "httpGet", "tcpSocket", "grpc")
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_FIELD_PATH = re.compile(
    r"metadata\.(?:name|namespace|uid|(?:labels|annotations)\[.+\])|spec\.(?:nodeName|host|serviceAccountName)"
    r"|status\.(?:host|pod)IPs?"
)


def workload_refusals(workload: Manifest) -> Refusals:
    pod = workload.pod
    if workload.kind != "Pod":
        yield from metadata(workload.template["metadata"])
    yield from labels(pod["nodeSelector"])
    yield from repeats(container["name"] for container in workload.containers)
    yield from _restart_policy(workload)
    yield from _volumes(workload)
    yield from _tolerations(pod)
    for container in workload.containers:
        yield from _container(container)
    for container in pod["initContainers"]:
        yield from _init_container(container)
    yield from _host(workload)
    yield from _rollout(workload)
    if pod["dnsPolicy"].text == "None" and not pod["dnsConfig"]["nameservers"]:
        yield pod["dnsConfig"], "needs a name server when dnsPolicy is None"
    if workload.kind == "CronJob":
        yield from _schedule(workload["spec"]["schedule"])


def _restart_policy(workload: Manifest) -> Refusals:
    policy = workload.pod["restartPolicy"]
    if workload.kind in ("Job", "CronJob"):
        if workload.pod and policy.text in ("", "Always"):
            yield policy, "must be OnFailure or Never"
    elif workload.kind != "Pod" and policy.text in ("OnFailure", "Never"):
        yield policy, "must be Always"


def _volumes(workload: Manifest) -> Refusals:
    volumes = workload.pod["volumes"]
    yield from repeats(volume["name"] for volume in volumes)
    for volume in volumes:
        if sum(isinstance(value, dict) for value in volume.mapping.values()) > 1:
            yield volume, "has more than one source"
    names = set(volumes.column("name"))
    if workload.kind == "StatefulSet":
        names.update(workload["spec"]["volumeClaimTemplates"].column("metadata", "name"))
    for container in workload.containers:
        yield from _mounts(container, names)


def _mounts(container: Field, volumes: set[str]) -> Refusals:
    yield from repeats(mount["mountPath"] for mount in container["volumeMounts"])
    for mount in container["volumeMounts"]:
        name = mount["name"]
        if name.text and name.text not in volumes and name.equals(*volumes) is NO:
            yield name, f'names no volume: "{name.text}"{did_you_mean(name.text, volumes)}'
        if mount["subPath"].text.startswith("/") or ".." in mount["subPath"].text.split("/"):
            yield mount["subPath"], 'must be a relative path with no ".."'
        if mount["mountPropagation"].text == "Bidirectional" and not container["securityContext"]["privileged"]:
            yield mount["mountPropagation"], "can be Bidirectional only in a privileged container"


def _tolerations(pod: Field) -> Refusals:
    for toleration in pod["tolerations"]:
        if toleration["operator"].text == "Exists":
            is_malformed = bool(toleration["value"].known_text)
        else:
            is_malformed = not toleration["key"].text and not toleration["operator"].is_unknown
        if is_malformed:
            yield toleration, "may have no value with the operator Exists, and needs a key with any other"
        elif toleration["tolerationSeconds"].value is not None and toleration["effect"].equals("NoExecute") is NO:
            yield toleration["tolerationSeconds"], "needs the effect NoExecute"


def _schedule(schedule: Field) -> Refusals:
    words = schedule.text.lower().split()
    if not words or words[0].startswith(("tz=", "cron_tz=", "@every")) or words in _NAMED_SCHEDULES:
        return
    if len(words) != len(_SCHEDULE_FIELDS):
        yield schedule, "must have five fields"
        return
    for word, (name, least, most, named) in zip(words, _SCHEDULE_FIELDS, strict=True):
        values = {str(number): number for number in range(least, most + 1)}
        values |= {text: number for number, text in enumerate(named.split(), least)}
        if not all(_is_range(part, values) for part in word.split(",") if part):
            yield schedule, f'has "{word}" for the {name}, which goes from {least} to {most}'


def _is_range(part: str, values: dict[str, int]) -> bool:
    """As in `*`, `5`, `mon-fri` or `0-30/10`."""
    span, slash, step = part.partition("/")
    if slash and not re.fullmatch(r"\+?0*[1-9][0-9]*", step):
        return False
    ends = [values.get(re.sub(r"^\+?0*(?=[0-9])", "", end), -1) for end in span.split("-")]
    return span[:1] in ("*", "?") or (len(ends) <= 2 and 0 <= ends[0] <= ends[-1])


def _host(workload: Manifest) -> Refusals:
    pod, taken = workload.pod, set()
    if pod["hostUsers"].value is False:
        yield from ((pod[key], "cannot be true beside hostUsers: false") for key in ("hostPID", "hostIPC") if pod[key])
    if pod["shareProcessNamespace"] and pod["hostPID"].is_set:
        yield pod["shareProcessNamespace"], "cannot be true beside hostPID"
    for port in (port for container in pod["containers"] for port in container["ports"] if port["hostPort"].is_set):
        key = (str(port["hostPort"].value), port["protocol"].text or "TCP", port["hostIP"].text)
        if key in taken and not port.is_open:
            yield port, f"repeats the host port {key[0]}"
        elif pod["hostNetwork"].is_set and port["containerPort"]:
            if port["hostPort"].equals(port["containerPort"].value) is NO:
                yield port["hostPort"], "must equal containerPort on the host network"
        taken.add(key)


def _rollout(workload: Manifest) -> Refusals:
    spec, zero = workload["spec"], (0, "0%")
    if not workload.is_a("Deployment", "DaemonSet"):
        return
    is_daemon_set = workload.kind == "DaemonSet"
    yield from selector(spec["selector"])
    strategy = spec["updateStrategy"] if is_daemon_set else spec["strategy"]
    if not is_daemon_set:
        if strategy["type"].text == "Recreate" and strategy["rollingUpdate"].value is not None:
            yield strategy["rollingUpdate"], "may not be set when the type is Recreate"
        yield from _deadlines(workload)
    surge, unavailable = strategy["rollingUpdate"]["maxSurge"], strategy["rollingUpdate"]["maxUnavailable"]
    for amount in (surge, unavailable):
        if amount.text and not re.fullmatch("[0-9]+%", amount.text):
            yield amount, "must be a number or a percentage"
    surges = surge.value not in zero and not (is_daemon_set and surge.value is None)
    if unavailable.value in zero:
        if not surges:
            yield unavailable, "may not be 0 when maxSurge is 0"
    elif is_daemon_set and surges and not unavailable.is_unknown and strategy["type"].equals("OnDelete") is NO:
        yield surge, "needs maxUnavailable: 0"


def _deadlines(deployment: Manifest) -> Refusals:
    if deployment.pod["activeDeadlineSeconds"].value is not None:
        yield deployment.pod["activeDeadlineSeconds"], "is not supported in a Deployment"
    ready, deadline = deployment["spec"]["minReadySeconds"].value, deployment["spec"]["progressDeadlineSeconds"]
    seconds = _DEFAULT_DEADLINE if deadline.value is None else deadline.value
    if type(seconds) is int and seconds <= (ready if type(ready) is int else 0):
        yield deadline, "must be greater than minReadySeconds"


def _container(container: Field) -> Refusals:
    yield from repeats(port["name"] for port in container["ports"])
    for env in container["env"]:
        yield from _variable(env)
    for resource, request in container["resources"]["requests"].items():
        amount, limit = amount_of(request.value), amount_of(container["resources"]["limits"][resource].value)
        if amount is not None and limit is not None and amount > limit:
            yield request, "is more than the limit"
    for name in _PROBES:
        probe = container[name]
        if probe.value is not None and breaks_one_of([probe[handler] for handler in _HANDLERS]):
            yield probe, "needs exactly one of exec, httpGet, tcpSocket and grpc"
        if name != "readinessProbe" and probe["successThreshold"].value not in (None, 0, 1):
            yield probe["successThreshold"], "must be 1"
    yield from _escalation(container["securityContext"])


def _escalation(context: Field) -> Refusals:
    escalation = context["allowPrivilegeEscalation"]
    if escalation.value is False and context["privileged"].is_set:
        yield escalation, "cannot be false in a privileged container"
    if escalation.value is False and "CAP_SYS_ADMIN" in context["capabilities"]["add"].texts:
        yield escalation, "cannot be false beside the capability CAP_SYS_ADMIN"


def _variable(env: Field) -> Refusals:
    if not env["valueFrom"].is_present:
        return
    path = env["valueFrom"]["fieldRef"]["fieldPath"]
    if path.text and not _FIELD_PATH.fullmatch(path.text):
        yield path, "is not a field that a variable can take"
    if env["value"].text and env["value"].is_set:
        yield env, "has both value and valueFrom"


def _init_container(container: Field) -> Refusals:
    if container["restartPolicy"].equals("Always") is not NO:
        return
    for key in (*_PROBES, "lifecycle"):
        if container[key].value is not None:
            yield container[key], "is allowed in an init container only with restartPolicy: Always"

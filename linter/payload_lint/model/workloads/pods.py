"""What several evaluators read from a pod template."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.manifest.annotations import REQUIRED_SCC
from payload_lint.model.manifest.answers import NO, UNKNOWN, Answer, all_of, any_of, equal, is_among
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.templates.unknowns import MORE, ends_in_unknown, holds_unknown
from payload_lint.release.facts import Release

_ADMITTED_FIELDS = ("hostNetwork", "hostPID", "hostIPC", "hostUsers", "os", "serviceAccountName", "serviceAccount")
PROBES = ("livenessProbe", "readinessProbe", "startupProbe")


class Objection(NamedTuple):
    """Why an admission plug-in refuses a pod: a field, and what is wrong with it."""

    at: Field
    fault: str

    def __str__(self) -> str:
        path = self.at.path
        start = max((n for n, step in enumerate(path) if step == "spec" or isinstance(step, int)), default=-1) + 1
        return f"{'.'.join(map(str, path[start:] or path[-2:-1]))} {self.fault}"


def containers_of(pod: Field) -> list[Field]:
    return [*pod["initContainers"], *pod["containers"]]


def contexts_of(pod: Field) -> list[Field]:
    """The security context of a pod, and those of its containers."""
    return [holder["securityContext"] for holder in (pod, *containers_of(pod))]


def effective(pod: Field, container: Field, key: str) -> Field:
    """A setting of a container's security context, which the pod's supplies if the container's does not."""
    own, shared = container["securityContext"][key], pod["securityContext"][key]
    if own.value is None and shared.value is not None:
        return shared
    return own


def volume_type(volume: Field) -> str:
    """The key of a volume's source. With none, it is an empty directory."""
    return next((key for key, value in volume.mapping.items() if isinstance(value, dict)), "emptyDir")


def host_ports(pod: Field) -> Iterator[tuple[Field, tuple[int, str]]]:
    """Each port that a pod takes on its node, with its number and protocol. On the host network it takes them all."""
    for port in (port for container in containers_of(pod) for port in container["ports"]):
        at = port["hostPort"]
        if not at and pod["hostNetwork"].is_set:
            at = port["containerPort"]
        if type(at.value) is int and at.value and not port["protocol"].is_unknown:
            yield at, (at.value, port["protocol"].text or "TCP")


def settings_of(container: Field) -> list[Field]:
    """The strings that a container is started with: its command, its arguments and its variables' values."""
    fields = [*container["command"], *container["args"], *(env["value"] for env in container["env"])]
    return [field for field in fields if field.text]


def tolerates(toleration: Field, taint: str, effect: str = "NoSchedule") -> Answer:
    """Whether a toleration covers a taint that has no value."""
    key, value = toleration["key"].text, toleration["value"].text
    exists = toleration["operator"].equals("Exists")
    names_taint = all_of([equal(key, taint), any_of([exists, equal(value, "")])])
    names_all = all_of([exists, equal(key, "")])
    return all_of([is_among(toleration["effect"].text, ["", effect]), any_of([names_taint, names_all])])


def pod_tolerates(pod: Field, taint: str) -> Answer:
    answers = [tolerates(toleration, taint) for toleration in pod["tolerations"]]
    if pod["tolerations"].is_open:
        answers.append(UNKNOWN)
    return any_of(answers)


def probe_ports(container: Field) -> list[tuple[str, Field]]:
    """The port of each probe of a container, with the probe's key."""
    ports = (
        (probe, container[probe][action]["port"]) for probe in PROBES for action in ("httpGet", "tcpSocket", "grpc")
    )
    return [(probe, port) for probe, port in ports if port]


def runs_on_management_cluster(workload: Manifest, release: Release) -> bool:
    """Whether it is an operand that HyperShift may run outside the cluster that the payload is for."""
    if not workload.origin.is_operand or "priorityClassName" not in workload.pod:
        return False
    return workload.pod["priorityClassName"].equals(*release.names("operands/management_priorities")) is not NO


def is_settled(workload: Manifest, release: Release) -> bool:
    """Whether all that admission looks at in a pod is known. An operand that is a Pod may be a static one."""
    pod = workload.pod
    if not pod["containers"] or runs_on_management_cluster(workload, release):
        return False
    if workload.origin.is_operand and workload.is_a("Pod"):
        return False
    fields = [pod[key] for key in _ADMITTED_FIELDS] + contexts_of(pod)
    fields.append(workload.template["metadata"]["annotations"][REQUIRED_SCC])
    values = [at.value for at in fields] + [container["ports"].column("hostPort") for container in workload.containers]
    may_have_more = any(at.is_open for at in (pod["containers"], pod["initContainers"], *pod["volumes"]))
    return not may_have_more and not holds_unknown(values)


def has_shell(container: Field) -> bool:
    """Whether a shell may read its command and arguments. An image's own entry point may be one."""
    start = container["command"] or container["args"]
    if MORE in start or ends_in_unknown(start[0].value):
        return True
    words = [*container["command"].texts, *container["args"].texts]
    return any(re.search(r"(?:^|/)(?:ba|da|a|z)?sh$", word) for word in words) or container["args"].texts[:1] == ["-c"]

"""What several evaluators read from a pod template."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.release.facts import Release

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
        if not at and pod["hostNetwork"]:
            at = port["containerPort"]
        if type(at.value) is int and at.value:
            yield at, (at.value, port["protocol"].text or "TCP")


def settings_of(container: Field) -> list[Field]:
    """The strings that a container is started with: its command, its arguments and its variables' values."""
    fields = [*container["command"], *container["args"], *(env["value"] for env in container["env"])]
    return [field for field in fields if field.text]


def tolerates(toleration: Field, taint: str, effect: str = "NoSchedule") -> bool:
    """Whether a toleration covers a taint that has no value."""
    exists = toleration["operator"].text == "Exists"
    matches = toleration["key"].text == taint and (exists or not toleration["value"].text)
    return toleration["effect"].text in ("", effect) and (matches or (exists and not toleration["key"].text))


def probe_ports(container: Field) -> list[tuple[str, Field]]:
    """The port of each probe of a container, with the probe's key."""
    ports = (
        (probe, container[probe][action]["port"]) for probe in PROBES for action in ("httpGet", "tcpSocket", "grpc")
    )
    return [(probe, port) for probe, port in ports if port]


def runs_on_management_cluster(workload: Manifest, release: Release) -> bool:
    """Whether it is an operand that HyperShift runs outside the cluster that the payload is for."""
    priority = workload.pod["priorityClassName"].text
    return workload.origin.is_operand and priority in release.names("operands/management_priorities")


def has_shell(container: Field) -> bool:
    """Whether a shell reads its command and arguments. An image's own entry point may be one."""
    words = [*container["command"].texts, *container["args"].texts]
    return any(re.search(r"(?:^|/)(?:ba|da|a|z)?sh$", word) for word in words) or container["args"].texts[:1] == ["-c"]

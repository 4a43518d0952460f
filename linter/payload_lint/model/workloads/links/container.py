"""A container must be started with ports, files and variables that exist."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import WORKLOADS, Manifest, identify
from payload_lint.model.needs.config_keys import known_keys
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.pods import probe_ports, settings_of
from payload_lint.model.workloads.services import may_listen_on
from payload_lint.util.wording import did_you_mean, listed

_SHELL = re.compile(r"(?:^|/)(?:ba|da|a|z)?sh$")
_PATH = re.compile(r"""(?:^|[\s="'])(/[\w./-]+)(?=$|[\s"',;])""")
_FILE_TEST = re.compile(r"""-[efrs] +["']?""")
_CONFIG_FLAG = re.compile(r"--config(?:-file)?[= ]$")
_POD_ADDRESSES = ("status.podIP", "status.hostIP")


class _Files(NamedTuple):
    """The files in a volume on the clusters that get `holders`, which are where they come from."""

    names: set[str]
    holders: tuple[Manifest, ...]


def container_breaks(payload: Payload) -> Iterator[Break]:
    for workload in payload.of_kind(*WORKLOADS):
        volumes = {volume["name"].text: _contents(volume, workload, payload) for volume in workload.pod["volumes"]}
        for container in workload.containers:
            yield from _probes(workload, container, payload)
            yield from _files(workload, container, volumes)
            yield from _variables(workload, container)


def _probes(workload: Manifest, container: Field, payload: Payload) -> Iterator[Break]:
    """The kubelet looks a port's name up in the probe's own container, and skips the probe if it is not there."""
    names = {port["name"].text for port in container["ports"]}
    for probe, at in probe_ports(container):
        found = Break("probe-port", workload, at, "", "", "correct the port", stops="nothing")
        if at.text and not at.text.isdecimal() and at.text not in names:
            message = f'the {probe} of {workload} names the port "{at.text}", which its container lacks'
            effect = "the probe will never run" if probe == "livenessProbe" else "the pod will never be ready"
            yield found._replace(message=message + did_you_mean(at.text, names), effect=effect)
        elif type(at.value) is int and names and not may_listen_on(workload, at, payload):
            message = f"the {probe} of {workload} uses the port {at.value}, which is mentioned nowhere else"
            yield found._replace(code="probe-number", message=message, effect="the probe will fail", evidence="guess")


def _contents(volume: Field, workload: Manifest, payload: Payload) -> list[_Files]:
    """What a volume holds, once for each variant of its source; nothing if we cannot tell."""
    source, kind = (volume["configMap"], "ConfigMap") if "configMap" in volume else (volume["secret"], "Secret")
    if source["items"]:
        return [_Files({item["path"].text.partition("/")[0] for item in source["items"]}, ())]
    target = identify(kind, workload.namespace, source["name"].text or source["secretName"].text)
    found = []
    for holder in (provider.manifest for provider in payload.providers.of(target) if provider.manifest):
        if holder.is_a("Service"):
            found.append(_Files({"tls.crt", "tls.key"}, (holder,)))
        elif holder.is_a(kind) and (names := known_keys(holder)) is not None:
            found.append(_Files(names, (holder,)))
    return found


def _files(workload: Manifest, container: Field, volumes: dict[str, list[_Files]]) -> Iterator[Break]:
    mounts = _mounts(container)
    for at, path, is_config in _paths(container):
        found = Break("missing-file", workload, at, "", "the container will not find the file", fingerprint=path)
        if (home := _home(path, mounts)) is None:
            yield from _not_mounted(found, path, container, volumes)
            continue
        mount = mounts[home]
        name = posixpath.join(mount["subPath"].text, path[len(home) + 1 :]).partition("/")[0]
        for names, holders in volumes.get(mount["name"].text, []) if name and "subPathExpr" not in mount else ():
            if name not in names and not name.startswith("..") and (names or is_config):  # an empty one is to be filled
                source = next((m for m in holders if not m.is_a("Service")), f'the volume "{mount["name"].text}"')
                yield found._replace(
                    message=f'{workload} is told to read "{path}", but {source} has no "{name}"'
                    + did_you_mean(name, names),
                    remedy="correct the path, or the key",
                    related=[(holder["data"], f"it has {listed(sorted(names)) or 'no keys'}") for holder in holders],
                    given=holders,
                    evidence="files" if is_config and names else "guess",  # a program may do without any other file
                )


def _not_mounted(found: Break, path: str, container: Field, volumes: dict[str, list[_Files]]) -> Iterator[Break]:
    """The path is in no mount, yet a volume has a file of that name.

    It is not reported if the container also names the file where it is mounted, as it may copy it; or if it can see
    the files of another container, which has the mount.
    """
    workload, name = found.workload, posixpath.basename(path)
    volume = next((key for key, contents in volumes.items() if any(name in files.names for files in contents)), None)
    copied = any(f"{top}/{name}" in found.at.text for top in _mounts(container))
    shared = workload.pod["shareProcessNamespace"] and any(_home(path, _mounts(other)) for other in workload.containers)
    if volume and not copied and not shared:
        message = f'{workload} is told to read "{path}", but the volume "{volume}" is not mounted there'
        yield found._replace(
            code="not-mounted", message=message, remedy="correct the path, or the mount", evidence="guess"
        )


def _mounts(container: Field) -> dict[str, Field]:
    return {posixpath.normpath(mount["mountPath"].text): mount for mount in container["volumeMounts"]}


def _home(path: str, mounts: dict[str, Field]) -> str | None:
    """The innermost mount point that holds a path."""
    return max((top for top in mounts if f"{path}/".startswith(f"{top}/")), key=len, default=None)


def _paths(container: Field) -> Iterator[tuple[Field, str, bool]]:
    """Each absolute path in a container's settings, and whether it is given as the program's config file.

    One that a script tests for is left out.
    """
    before = ""
    for at in settings_of(container):
        for match in _PATH.finditer(at.text):
            if not any(at.text.startswith(match[1], test.end()) for test in _FILE_TEST.finditer(at.text)):
                lead = at.text[: match.start(1)] or f"{before} "
                yield at, posixpath.normpath(match[1]), _CONFIG_FLAG.search(lead) is not None
        before = at.text


def _variables(workload: Manifest, container: Field) -> Iterator[Break]:
    """Kubernetes expands `$(NAME)`. Only a shell expands `$NAME`, and an image's own entry point may be one."""
    variables = {env["name"].text: env["valueFrom"]["fieldRef"]["fieldPath"].text for env in container["env"]}
    words = [*container["command"], *container["args"]]
    has_shell = any(_SHELL.search(word.text) for word in words) or "-c" in container["args"].texts[:1]
    literal = Break("", workload, container, "", "the program will get the text as it is written", evidence="guess")
    for at in () if has_shell else words:
        for name in re.findall(r"(?<!\$)\$\{?([A-Za-z_]\w*)", at.text):
            if name in variables:
                message = f'{workload} passes "${name}" to a program, with no shell to expand it'
                yield literal._replace(
                    code="shell-variable", at=at, message=message, remedy=f"write $({name})", fingerprint=name
                )
        for name in () if container["envFrom"] else re.findall(r"(?<!\$)\$\(([A-Za-z_]\w*)\)", at.text):
            if name not in variables and not re.search("_SERVICE_|_PORT|_PROXY", name):  # the cluster adds such ones
                message = (
                    f'{workload} uses "$({name})", which its container does not define{did_you_mean(name, variables)}'
                )
                yield literal._replace(
                    code="undefined-variable", at=at, message=message, remedy="define it in env", fingerprint=name
                )
    for name in (name for name, source in variables.items() if source in _POD_ADDRESSES):
        for at in settings_of(container):
            if re.search(rf"(?<!\[)\$[({{]?{re.escape(name)}[)}}]?:[0-9$]", at.text):
                message = f'{workload} puts a port after the address in "{name}", with no brackets round it'
                effect = "on an IPv6 cluster the address will not parse"
                yield Break(
                    "ipv6-address",
                    workload,
                    at,
                    message,
                    effect,
                    f"write [$({name})]:PORT",
                    evidence="guess",
                    fingerprint=name,
                )

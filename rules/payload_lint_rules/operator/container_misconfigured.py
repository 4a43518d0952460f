"""The rule `container-misconfigured`."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from payload_lint import WORKLOADS, Code, Field, Finding, Manifest, Payload, Related, did_you_mean, listed, rule
from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.manifest import identify
from payload_lint.model.needs.config_keys import CERTIFICATE_KEYS, known_keys, late_keys
from payload_lint.model.needs.needs import config_references
from payload_lint.model.workloads.chain import link, workload_of
from payload_lint.model.workloads.pods import has_shell, probe_ports, settings_of
from payload_lint.model.workloads.services import (
    config_texts,
    may_hide_port,
    may_listen_on,
    ports_behind,
    services_of,
)
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint_rules.operator.chain_findings import with_levels

_QUOTED_FLAG = re.compile(r"""(--?[\w.-]+)=(?:"[^"]*"|'[^']*')""")
_PATH = re.compile(r"""(?:^|[\s="'])(/[\w./-]+)(?=$|[\s"',;])""")
_FILE_TEST = re.compile(r"""-[efrs] +["']?""")
_CONFIG_FLAG = re.compile(r"--config(?:-file)?[= ]$")
_ACCOUNT_DIRECTORY = "/run/secrets/kubernetes.io/serviceaccount/"  # the kubelet mounts it by itself
_LISTENS = re.compile(r"--[\w-]*(?:listen|bind)[\w-]*=(?:0\.0\.0\.0|\[::\])?:([0-9]{2,5})")
_POD_ADDRESSES = ("status.podIP", "status.hostIP")
CODES = {
    "missing-file": Code(
        "A setting names a file that the volume mounted there lacks.",
        "error",
        blocks="both",
        assumes="the program cannot do without this file, and nothing adds the key at run time",
    ),
    "not-mounted": Code(
        "It names a file of a volume that is mounted elsewhere, or not at all.",
        assumes="the container's image does not have the file",
    ),
    "late-file": Code("It mounts, by `subPath`, a key that is injected later."),
    "no-image": Code("An operand's container has only a name, though the others have images."),
    "probe-port": Code("A probe names a port that its container lacks."),
    "probe-number": Code(
        "A probe uses a port that the pod mentions nowhere else.",
        default_in_bundles=False,
        assumes="the program does not listen on that port by default",
    ),
    "listen-port": Code(
        "It is told to listen on another port than the one that its Service leads to.",
        assumes="the program listens only where this flag says",
    ),
    "shell-variable": Code(
        "`$NAME` is passed with no shell to expand it.", assumes="the program does not expand variables itself"
    ),
    "undefined-variable": Code(
        "`$(NAME)` names no variable.",
        assumes="nothing injects the variable, and the program does not expand it itself",
    ),
    "optional-variable": Code(
        "`$(NAME)` names a variable that may not be set.",
        assumes="the variable is sometimes unset, and the program does not expand it itself",
    ),
    "literal-quotes": Code(
        "A flag's value is in quotes, with no shell to remove them.",
        assumes="the program does not remove the quotes itself",
    ),
    "ipv6-address": Code(
        "A port follows the pod's address, with no brackets.",
        assumes="the program wants an IPv6 address in brackets, as Go's net package does",
    ),
}


@link("container")
def container_faults(payload: Payload) -> Iterator[Finding]:
    """A container must be started with ports, files and variables that exist."""
    for workload in payload.of_kind(*WORKLOADS):
        volumes = {volume["name"].text: _contents(volume, workload, payload) for volume in workload.pod["volumes"]}
        for container in workload.containers:
            yield from _probes(workload, container, payload)
            yield from _listening(workload, container, payload)
            yield from _files(workload, container, volumes)
            if not has_shell(container):
                yield from _variables(workload, container)
                yield from _optional_variables(workload, container)
                yield from _quotes(workload, container)
            yield from _addresses(workload, container)
        yield from _strays(workload)
        yield from _late_files(workload, payload)


@rule(
    "container-misconfigured",
    "warning",
    codes=CODES,
    links=[container_faults],
    origins=("payload", "operand", "bundle"),
)
def container_misconfigured(payload: Payload) -> Iterator[Finding]:
    """A container that is started with a port, a file or a variable that does not exist.

    Whether the program survives that is mostly up to the program. It is an error if the file is the `--config` of the
    operator of a ClusterOperator.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers:
           - name: operator
             image: example.com/lamp
             env: [{name: COLOUR, value: amber}]
    -        args: [--colour=$COLOUR]
    +        args: [--colour=$(COLOUR)]
    ```
    """
    yield from with_levels(container_faults(payload), payload)


class _Files(NamedTuple):
    """The files in a volume on the clusters that get `holders`, which are where they come from."""

    names: set[str]
    holders: tuple[Manifest, ...]


def _probes(workload: Manifest, container: Field, payload: Payload) -> Iterator[Finding]:
    """The kubelet looks a port's name up in the probe's own container, and skips the probe if it is not there."""
    names = {port["name"].text for port in container["ports"]}
    wrong_port = partial(Finding, workload=workload, remedy="correct the port", blocks="nothing")
    for probe, at in probe_ports(container):
        if at.known_text and not at.text.isdecimal() and at.equals(*container["ports"].column("name")) is NO:
            message = f'the {probe} of {workload} names the port "{at.text}", which its container lacks'
            effect = "the probe will never run" if probe == "livenessProbe" else "the pod will never be ready"
            yield wrong_port(code="probe-port", at=at, message=message + did_you_mean(at.text, names), effect=effect)
        elif workload.origin.is_operand:
            continue  # its operator writes the settings in which it would be mentioned
        elif type(at.value) is int and names and not may_listen_on(workload, at, payload):
            message = f"the {probe} of {workload} uses the port {at.value}, which is mentioned nowhere else"
            yield wrong_port(
                code="probe-number", at=at, message=message, effect="the probe will fail", evidence="guess"
            )


def _listening(workload: Manifest, container: Field, payload: Payload) -> Iterator[Finding]:
    """The container's one address is used nowhere else, and nothing tells the pod of the port that is."""
    told = [(at, match[1]) for at in settings_of(container) for match in _LISTENS.finditer(at.text)]
    if len(told) != 1 or may_hide_port(workload, payload):
        return
    at, number = told[0]
    served = {port.number for service in services_of(payload, workload) for _, port in ports_behind(service, workload)}
    declared = [port["containerPort"] for port in container["ports"]]
    texts = [field.text for other in workload.containers for field in settings_of(other)]
    texts += config_texts(workload, payload)
    probed = [port for _, port in probe_ports(container)]
    if int(number) in served or any(port.equals(int(number)) is not NO for port in (*declared, *probed)):
        return
    for port in declared:
        if port.value in list(served) and not any(str(port.value) in text for text in texts):
            yield Finding(
                at,
                f"{workload} listens on the port {number}, but its Service leads to {port.value}",
                code="listen-port",
                workload=workload,
                effect="nothing will answer there",
                remedy="listen on the port that the Service leads to, or change the Service",
                related=[Related(port, "the Service leads to this port")],
                evidence="guess",
                blocks="nothing",
            )


def _contents(volume: Field, workload: Manifest, payload: Payload) -> list[_Files]:
    """What a volume holds, once for each variant of its source; nothing if we cannot tell."""
    source, kind = volume["secret"], "Secret"
    if "configMap" in volume:
        source, kind = volume["configMap"], "ConfigMap"
    if any(map(is_unknown, source["items"].column("path"))):
        return []
    if source["items"]:
        return [_Files({item["path"].text.partition("/")[0] for item in source["items"]}, ())]
    target = identify(kind, workload.namespace, source["name"].text or source["secretName"].text)
    contents = []
    for holder in payload.providers.manifests(target):
        if holder.is_a("Service"):
            contents.append(_Files(set(CERTIFICATE_KEYS), (holder,)))
        elif holder.is_a(kind):
            names = known_keys(holder)
            if names is not None:
                contents.append(_Files(names, (holder,)))
    return contents


def _files(workload: Manifest, container: Field, volumes: dict[str, list[_Files]]) -> Iterator[Finding]:
    if any(map(is_unknown, container["volumeMounts"].column("mountPath"))):
        return  # such a mount may hold any of the paths
    mounts = _mounts(container)
    for at, path, is_config in _paths(container):
        fault = Finding(
            at,
            "",
            code="missing-file",
            workload=workload,
            effect="the container will not find the file",
            fingerprint=path,
        )
        home = _home(path, mounts)
        if home is None:
            yield from _not_mounted(fault, at.text, path, container, volumes)
            continue
        mount = mounts[home]
        name = posixpath.join(mount["subPath"].text, path[len(home) + 1 :]).partition("/")[0]
        if not name or name.startswith("..") or mount["subPathExpr"] or mount["subPath"].is_unknown:
            continue
        for names, holders in volumes.get(mount["name"].text, []):
            if name in names or not (names or is_config):  # an empty one is there to be filled
                continue
            source = next((m for m in holders if not m.is_a("Service")), f'the volume "{mount["name"].text}"')
            yield fault._replace(
                message=f'{workload} is told to read "{path}", but {source} has no "{name}"{did_you_mean(name, names)}',
                remedy="correct the path, or the key",
                related=[
                    Related(holder["data"], f"{holder} has {listed(sorted(names)) or 'no keys'}") for holder in holders
                ],
                requires=holders,
                evidence="files" if is_config and names else "guess",  # a program may do without any other file
            )


def _late_files(workload: Manifest, payload: Payload) -> Iterator[Finding]:
    """A `subPath` is resolved once, when the container starts."""
    mounts = [mount for container in workload.containers for mount in container["volumeMounts"] if mount["subPath"]]
    for mount, (kind, source) in product(mounts, config_references(workload) if mounts else ()):
        volume = workload.pod.at(*source.path[len(workload.pod.path) :][:2])
        if volume.path[-2] != "volumes" or volume["name"].text != mount["name"].text:
            continue
        at = mount["subPath"]
        key = next((item["key"].text for item in source["items"] if item["path"].text == at.text), at.text)
        target = identify(kind, workload.namespace, source["name"].text or source["secretName"].text)
        for provider in (m for m in payload.providers.manifests(target) if key in late_keys(m, source)):
            yield Finding(
                at,
                f'{workload} mounts "{key}" of {target} by subPath, and does not wait for it',
                code="late-file",
                workload=workload,
                effect="a container that starts before the key is injected will never see it",
                remedy="list the key under the volume's items, and do not make the volume optional",
                related=[Related(provider.title, f"{provider} asks for the key to be injected")],
                requires=[provider],
                blocks="nothing",
                fingerprint=key,
            )


def _strays(workload: Manifest) -> Iterator[Finding]:
    """An operator may fill in images, but then it fills in all. A patch for another pod leaves such a container."""
    if not workload.origin.is_operand or not any(one["image"] for one in workload.containers if "image" in one):
        return
    for container in workload.containers:
        written_keys = [key for key, value in container.mapping.items() if value]
        if written_keys == ["name"] and container["name"].known_text:
            message = f'the container "{container["name"].text}" of {workload} has nothing but its name'
            effect, remedy = "the API server will refuse a container with no image", "give it an image, or remove it"
            yield Finding(container, message, code="no-image", workload=workload, effect=effect, remedy=remedy)


def _not_mounted(
    fault: Finding, setting: str, path: str, container: Field, volumes: dict[str, list[_Files]]
) -> Iterator[Finding]:
    """The path is in no mount, yet a volume has a file of that name.

    It is not reported if the container also names the file where it is mounted, as it may copy it. Nor is it if another
    container has the mount, and this one can see its files, or is a script that prepares its settings.
    """
    workload, name = workload_of(fault), posixpath.basename(path)
    volume = next((key for key, contents in volumes.items() if any(name in files.names for files in contents)), None)
    copied = any(f"{top}/{name}" in setting for top in _mounts(container))
    prepares_settings = container.path[-2] == "initContainers" and has_shell(container)
    may_mean_another = workload.pod["shareProcessNamespace"] or prepares_settings
    shared = may_mean_another and any(_home(path, _mounts(other)) for other in workload.containers)
    if volume and not copied and not shared and not path.removeprefix("/var").startswith(_ACCOUNT_DIRECTORY):
        message = f'{workload} is told to read "{path}", but the volume "{volume}" is not mounted there'
        yield fault._replace(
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


def _variables(workload: Manifest, container: Field) -> Iterator[Finding]:
    """Kubernetes expands `$(NAME)`. Only a shell expands `$NAME`."""
    lists = (container["command"], container["args"])
    words = [items[index] for items in lists for index in range(len(items))]  # a bare $NAME reads as unknown
    variables = {env["name"].text for env in container["env"]}
    unexpanded = partial(
        Finding, workload=workload, effect="the program will get the text as it is written", evidence="guess"
    )
    for at in words:
        for name in re.findall(r"(?<!\$)\$\{?([A-Za-z_]\w*)", at.text):
            if name in variables:
                message = f'{workload} passes "${name}" to a program, with no shell to expand it'
                remedy = f"write $({name})"
                yield unexpanded(
                    code="shell-variable", at=at, message=message, remedy=remedy, fingerprint=name, cause=name
                )
        for name in re.findall(r"(?<!\$)\$\(([A-Za-z_]\w*)\)", at.text):
            may_be_added = container["envFrom"] or re.search("_SERVICE_|_PORT|_PROXY", name)
            if name not in variables and not may_be_added and not workload.origin.is_operand:
                hint = did_you_mean(name, variables)
                message = f'{workload} uses "$({name})", which its container does not define{hint}'
                yield unexpanded(
                    code="undefined-variable", at=at, message=message, remedy="define it in env", fingerprint=name
                )


def _optional_variables(workload: Manifest, container: Field) -> Iterator[Finding]:
    """Kubernetes leaves `$(NAME)` as it is if the variable is not set.

    Among the last words that is harmless. Before a flag, it ends the flags for a program that uses Go's own parser.
    """
    sources = ((env["name"].text, source) for env in container["env"] for _, source in env["valueFrom"].items())
    optional = [name for name, source in sources if source["optional"].value is True]
    words = [*container["command"], *container["args"]]
    while words and re.fullmatch(r"\$\(\w+\)", words[-1].text):
        words.pop()
    for at, name in product(words, optional):
        if f"$({name})" in at.text:
            yield Finding(
                at,
                f'{workload} passes "$({name})", and that variable is optional',
                code="optional-variable",
                workload=workload,
                effect="where it is not set, the program will get the text as it is written",
                remedy="have the program read the variable itself",
                evidence="guess",
                fingerprint=name,
            )


def _quotes(workload: Manifest, container: Field) -> Iterator[Finding]:
    for at in (*container["command"], *container["args"]):
        match = _QUOTED_FLAG.fullmatch(at.text)
        if match:
            yield Finding(
                at,
                f"{workload} puts the value of {match[1]} in quotes, with no shell to remove them",
                code="literal-quotes",
                workload=workload,
                effect="the program will take the quotes for part of the value",
                remedy="remove the quotes",
                evidence="guess",
                fingerprint=match[1],
            )


def _addresses(workload: Manifest, container: Field) -> Iterator[Finding]:
    sources = {env["name"].text: env["valueFrom"]["fieldRef"]["fieldPath"].text for env in container["env"]}
    for name in (name for name, source in sources.items() if source in _POD_ADDRESSES):
        for at in settings_of(container):
            if re.search(rf"(?<!\[)\$[({{]?{re.escape(name)}[)}}]?:[0-9$]", at.text):
                yield Finding(
                    at,
                    f'{workload} puts a port after the address in "{name}", with no brackets round it',
                    code="ipv6-address",
                    workload=workload,
                    effect="on an IPv6 cluster the address will not parse",
                    remedy=f"write [$({name})]:PORT",
                    evidence="guess",
                    fingerprint=name,
                    cause=name,
                )

"""The rule `container-conflict`."""

import re
from collections.abc import Iterator
from itertools import combinations

from payload_lint import WORKLOADS, Code, Field, Finding, Manifest, Payload, Related, rule
from payload_lint.model.manifest.answers import NO, YES, equal
from payload_lint.model.workloads.pods import PROBES, has_shell, settings_of
from payload_lint.model.workloads.services import config_texts, may_hide_port
from payload_lint.read.templates.unknowns import holds_unknown, is_unknown

_FLAG_AND_VALUE = re.compile(r"--?[a-z][\w-]* \S.*")
_UPSTREAM = re.compile(r"--upstream=\S+")
_LOCAL_PORT = r"(?:127\.0\.0\.1|localhost):([0-9]{4,5})"
CODES = {
    "repeated-variable": Code(
        "A variable is set twice, to different values.",
        effect="only the last value will count",
        remedy="remove one of the two",
    ),
    "later-variable": Code(
        "A variable's value uses one that is set only after it.",
        effect="the program will get the text as it is written",
        remedy="define the variable before the one that uses it",
    ),
    "unsplit-argument": Code(
        "Several words are one item of the command or the arguments, with no shell to split them.",
        effect="the program will not start, or will not know the flag",
        remedy="make each word an item, or join a flag and its value with =",
        assumes="the program does not split its own arguments",
    ),
    "shared-port": Code(
        "Two containers of a pod declare one port.",
        effect="they share one network, so only the first to start can listen on it",
        remedy="give one of them another port",
        assumes="both programs listen on the port that they declare, at the same address",
    ),
    "upstream-port": Code(
        "A proxy forwards to a local port, and a container listens on another that nothing leads to.",
        effect="the proxy will answer with an error",
        remedy="forward to the port that the other container listens on",
        assumes="the program behind the proxy listens on a port that its manifest mentions",
    ),
    "probe-scheme": Code(
        "Two probes of one port differ in their scheme.",
        effect="one of the two will always fail",
        remedy="give both the scheme that the port speaks",
    ),
}


@rule("container-conflict", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def container_conflict(payload: Payload) -> Iterator[Finding]:
    """Settings of one pod that contradict each other.

    Each is valid by itself, so the pod is created, and then crashes or runs with another setting than was meant.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: lamp
         image: example.com/lamp
         env:
    -    - {name: COLOUR, value: white}
         - {name: COLOUR, value: amber}
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        yield from _shared_ports(workload)
        yield from _upstreams(workload, payload)
        for container in workload.containers:
            yield from _variables(workload, container)
            yield from _probes(workload, container)
            if not has_shell(container):
                yield from _unsplit(workload, container)


def _variables(workload: Manifest, container: Field) -> Iterator[Finding]:
    earlier: dict[str, Field] = {}
    names = {env["name"].text: env for env in container["env"]}
    may_have_more = any(map(is_unknown, container["env"].column("name")))
    for env in container["env"]:
        name = env["name"].text
        used = re.findall(r"(?<!\$)\$\((\w+)\)", env["value"].text)
        for other in used:
            if may_have_more or other not in names or other in earlier or other == name:
                continue
            message = f'{workload} uses "$({other})" in "{name}" before it is set'
            related = [Related(names[other]["name"], "the variable is set here, too late")]
            yield Finding(env["value"], message, code="later-variable", related=related, fingerprint=f"{name} {other}")
        is_repeated = name in earlier and not holds_unknown([earlier[name].value, env.value])
        if is_repeated and earlier[name].value != env.value and name not in used:
            message = f'{workload} sets the variable "{name}" twice'
            related = [Related(earlier[name]["name"], "this value is discarded")]
            yield Finding(env["name"], message, code="repeated-variable", related=related, fingerprint=name)
        earlier[name] = env


def _unsplit(workload: Manifest, container: Field) -> Iterator[Finding]:
    """An image's entry point may be a script that splits its arguments, so only those after a command count."""
    program = container["command"][0]
    if len(program.known_text.split()) > 1:
        yield Finding(program, f"the name of the program of {workload} has a blank in it", code="unsplit-argument")
    elif program:
        for at in (*container["command"], *container["args"]):
            if _FLAG_AND_VALUE.fullmatch(at.text):
                flag = at.text.split()[0]
                message = f"{workload} passes {flag} and its value as one word"
                yield Finding(at, message, code="unsplit-argument", evidence="guess", fingerprint=flag)


def _shared_ports(workload: Manifest) -> Iterator[Finding]:
    def are_same(port: Field, other: Field) -> bool:
        has_same_number = port["containerPort"].equals(other["containerPort"].value) is YES
        return has_same_number and equal(port["protocol"].text or "TCP", other["protocol"].text or "TCP") is YES

    for first, second in combinations(workload.pod["containers"], 2):
        for port in second["ports"]:
            for other in (other for other in first["ports"] if are_same(port, other)):
                at = port["containerPort"]
                message = f"two containers of {workload} declare the port {at.value}"
                related = [Related(other["containerPort"], "another container declares the same port")]
                yield Finding(at, message, code="shared-port", evidence="guess", related=related)


def _upstreams(workload: Manifest, payload: Payload) -> Iterator[Finding]:
    """A program may listen on its default port, so the sign of a mistake is a local address that nothing leads to."""
    settings = [at for container in workload.pod["containers"] for at in settings_of(container)]
    upstreams = [at for at in settings if _UPSTREAM.fullmatch(at.text)]
    if not upstreams or may_hide_port(workload, payload):
        return
    text = " ".join([str(workload.pod.value), *config_texts(workload, payload)])

    def is_lone(at: Field) -> bool:
        return any(text.count(port) == 1 for port in re.findall(_LOCAL_PORT, at.text))

    spare = [at for at in settings if at not in upstreams and is_lone(at)]
    for at in filter(is_lone, upstreams) if spare else ():
        message = f"{workload} forwards to a local port that no other container mentions"
        related = [Related(spare[0], "nothing forwards to this port")]
        yield Finding(at, message, code="upstream-port", evidence="guess", related=related)


def _probes(workload: Manifest, container: Field) -> Iterator[Finding]:
    requests = [container[probe]["httpGet"] for probe in PROBES if container[probe]["httpGet"]]
    for first, second in combinations(requests, 2):
        is_secure = {request["scheme"].equals("HTTPS") for request in (first, second)}
        if first["port"].equals(second["port"].value) is YES and is_secure == {YES, NO}:
            message = f"{workload} probes the port {second['port'].value} both with and without TLS"
            related = [Related(first["scheme"], "this probe uses the other scheme")]
            yield Finding(second["scheme"], message, code="probe-scheme", related=related)
            return

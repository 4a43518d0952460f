"""The rule `undeclared-port`."""

import re
from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.manifest.answers import NO, is_among
from payload_lint.model.workloads.pods import settings_of
from payload_lint.model.workloads.services import pods_behind, port_values

LISTENING = re.compile(r"--[\w-]*(?:listen|bind|port)[\w-]*[= ](?:\S{0,60}:)?([1-9][0-9]{1,4})\b(?![.:][0-9])")

CODES = {
    "service": Code(
        "A Service targets a port that no container declares.",
        effect="the port will be missing from OpenShift's table of expected traffic",
    ),
    "host-network": Code(
        "A pod on the host network is told to listen on one.",
        effect="the scheduler may put another listener on the same port",
    ),
}


@rule("undeclared-port", "note", default=False, codes=CODES, origins=("payload", "operand"))
def undeclared_port(payload: Payload) -> Iterator[Finding]:
    """A port that a container listens on and does not declare.

    On the host network, only a declared port keeps the scheduler from putting two listeners on one node. Elsewhere,
    OpenShift's table of expected traffic is made from the declared ports.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       hostNetwork: true
       containers:
       - name: operator
         image: example.com/lamp
         args: [--listen=0.0.0.0:9104]
    +    ports: [{name: metrics, containerPort: 9104}]
    ```
    """
    for service in payload.of_kind("Service"):
        for workload in (
            m for m in pods_behind(payload, service) if not m.origin.is_index and payload.find_cluster(service, m)
        ):
            for port in service["spec"]["ports"]:
                number = port["targetPort"].value or port["port"].value
                if type(number) is int and not _may_declare(workload, number):
                    yield Finding(
                        workload.pod["containers"][0]["ports"],
                        f"{workload} does not declare the port {number}, which {service} targets",
                        code="service",
                        related=[Related(port, "the Service targets the port here")],
                        remedy="add it to the container's ports",
                        fingerprint=str(number),
                    )
    for workload in (m for m in payload.of_kind(*WORKLOADS) if m.pod["hostNetwork"].is_set):
        for at in (at for container in workload.pod["containers"] for at in settings_of(container)):
            for number in sorted(set(map(int, LISTENING.findall(at.text)))):
                if _may_declare(workload, number):
                    continue
                message = f"{workload} listens on the host's port {number}, and does not declare it"
                yield Finding(
                    at, message, code="host-network", remedy="add it to the container's ports", fingerprint=str(number)
                )


def _may_declare(workload: Manifest, number: int) -> bool:
    return is_among(number, port_values(workload, "containerPort")) is not NO

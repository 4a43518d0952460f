"""The rule `container-misconfigured`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.workloads.chain import breaks
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "missing-file": Code("A setting names a file that the volume mounted there lacks.", "error", blocks="both"),
    "not-mounted": Code("It names a file of a volume that is mounted elsewhere, or not at all."),
    "probe-port": Code("A probe names a port that its container lacks."),
    "probe-number": Code("A probe uses a port that the pod mentions nowhere else."),
    "shell-variable": Code("`$NAME` is passed with no shell to expand it."),
    "undefined-variable": Code("`$(NAME)` names no variable."),
    "ipv6-address": Code("A port follows the pod's address, with no brackets."),
}


@rule("container-misconfigured", "warning", codes=CODES)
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
    yield from findings_for(breaks(payload, "container"), payload)

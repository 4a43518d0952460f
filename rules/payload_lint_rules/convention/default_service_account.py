"""The rule `default-service-account`."""

from collections.abc import Iterator

from payload_lint import BINDINGS, WORKLOADS, Code, Finding, Payload, rule
from payload_lint.model.needs.needs import accounts_of

CODES = {
    "pod": Code(
        "A pod runs as the default account.",
        effect="it will share its rights with every pod there that names no account",
    ),
    "binding": Code(
        "A binding gives the default account rights.",
        effect="every pod there that names no account will have those rights",
    ),
}


@rule("default-service-account", "note", default=False, codes=CODES, origins=("payload", "operand"))
def default_service_account(payload: Payload) -> Iterator[Finding]:
    """A pod or a binding that uses a namespace's `default` ServiceAccount.

    Every pod that names no account gets that one, and with it whatever rights it has been given.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
    +  serviceAccountName: lamp
       containers:
       - name: operator
         image: example.com/lamp
    ```
    """
    for workload in payload.of_kind(*WORKLOADS):
        if workload.service_account.name == "default":
            message = f"{workload} runs as the default ServiceAccount"
            yield Finding(
                workload.pod["serviceAccountName"], message, code="pod", remedy="give it an account of its own"
            )
    for binding in payload.of_kind(*BINDINGS):
        for at, account in accounts_of(binding):
            if account.name == "default":
                message = f"{binding} gives rights to the default ServiceAccount of {account.namespace}"
                yield Finding(at, message, code="binding", remedy="bind an account of the workload's own")

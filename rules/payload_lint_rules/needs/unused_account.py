"""The rule `unused-account`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Payload, Related, rule
from payload_lint.model.manifest.manifest import identify

CODES = {
    "namesake": Code(
        "An account has the workload's name, and no pod runs as it.", assumes="the account was made for this workload"
    ),
}


@rule("unused-account", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def unused_account(payload: Payload) -> Iterator[Finding]:
    """A pod that names no ServiceAccount, though one ships for it.

    It runs as `default`, and has none of the rights or the SCC that its own account was given.

    ```diff
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp, namespace: openshift-lamp}
     # manifests/02_deployment.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp, namespace: openshift-lamp}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
    +      serviceAccountName: lamp
           containers: [{name: lamp, image: example.com/lamp}]
    ```
    """
    workloads = payload.of_kind(*WORKLOADS)
    used = {workload.service_account for workload in workloads}
    for workload in workloads:
        own = identify("ServiceAccount", workload.namespace, workload.name)
        pod = workload.pod
        if not pod or pod["serviceAccountName"] or pod["serviceAccount"] or own in used:
            continue
        for account in payload.live_variants(own):
            witness = payload.find_cluster(workload, account)
            if workload.name and witness:
                yield Finding(
                    workload.pod["serviceAccountName"],
                    f"{workload} does not use {account}, and runs as the default account",
                    evidence="guess",
                    related=[Related(account.title, f"no pod runs as {account}")],
                    witness=witness,
                    effect="its pods will lack whatever that account is given",
                    remedy=f"add serviceAccountName: {account.name}",
                )
                break

"""The rule `missing-rights`."""

from collections.abc import Iterator

from payload_lint import BINDINGS, ROLES, WORKLOADS, Code, Finding, Manifest, Payload, Related, grouped, listed, rule
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.workloads.pods import runs_on_management_cluster
from payload_lint.model.workloads.proxies import TOKEN_REVIEW, reviews_needed
from payload_lint.model.workloads.rbac import Request, may_do, rbac_of
from payload_lint_rules.operator.chain_findings import with_levels

CODES = {
    "reviews": Code(
        "A pod runs a proxy, and its account may not create the reviews by which that checks callers.",
        assumes="no operator grants the account these rights at run time",
    ),
    "operand": Code(
        "No account of the component may create an operand's kind.",
        effect="the operator will fail to apply it",
        assumes="the operator applies the object with one of these accounts, and gets the right nowhere else",
    ),
}


@rule("missing-rights", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def missing_rights(payload: Payload) -> Iterator[Finding]:
    """An account that lacks a right which the manifests show that it needs.

    kube-rbac-proxy, and oauth-proxy where it takes tokens, ask the API server about each caller. An operator must be
    allowed to create its operands; any account that the files bind may be the one that does so.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
       containers:
       - name: proxy
         args: ["--secure-listen-address=:8443", "--upstream=http://127.0.0.1:8080/"]
    +---
    +apiVersion: rbac.authorization.k8s.io/v1
    +kind: ClusterRoleBinding
    +metadata: {name: lamp-reviews}
    +roleRef: {kind: ClusterRole, name: "system:auth-delegator"}
    +subjects: [{kind: ServiceAccount, name: default, namespace: default}]
    ```
    """
    if kind_may_be_unread(payload, *ROLES, *BINDINGS):
        return
    faults = (fault for workload in payload.of_kind(*WORKLOADS) for fault in _reviews(workload, payload))
    yield from with_levels(faults, payload)
    operators = payload.without_operands.of_kind("Deployment")
    if operators and all(operator.service_account in payload.bindings for operator in operators):
        for alike in grouped(payload.operands, lambda operand: (operand.identity.api, operand.namespace)).values():
            yield from _uncreatable(alike, payload)


def _reviews(workload: Manifest, payload: Payload) -> Iterator[Finding]:
    """If no file binds an operand's account at all, its operator's code does."""
    account, rbac = workload.service_account, rbac_of(payload)
    if workload.origin.is_operand:
        if not rbac.bindings_of(account) or runs_on_management_cluster(workload, payload.release):
            return
    for container in workload.containers:
        grants = {review: rbac.grants(account, review) for review in reviews_needed(container, workload, payload)}
        for review in sorted(grants, key=lambda review: bool(grants[review])):
            lacking = listed(other.resource for other in grants if grants[other] == grants[review])
            callers = "every caller" if review == TOKEN_REVIEW else "every caller but the platform's Prometheus"
            yield Finding(
                container["name"],
                f'the proxy "{container["name"].text}" of {workload} may not create {lacking}',
                code="reviews",
                workload=workload,
                fixed_by=grants[review],
                evidence="guess",
                blocks="nothing",
                related=[Related(one["roleRef"], f"{one} does not grant it") for one in rbac.bindings_of(account)[:3]],
                effect=f"it will turn away {callers}",
                remedy=f"give {account.qualified} the ClusterRole system:auth-delegator, with a ClusterRoleBinding",
            )


def _uncreatable(operands: list[Manifest], payload: Payload) -> Iterator[Finding]:
    """They are of one kind and namespace. An object that the CVO ships is there already, and is only updated."""
    first, kind = operands[0], payload.kinds.of(operands[0])
    if not kind or first.is_a("Pod"):  # the kubelet reads a static pod from a file
        return
    namespace = first.namespace if kind.namespaced else None

    def is_allowed(verb: str, name: str = "") -> bool:
        request = Request(verb, first.group, kind.plural, name)
        return any(may_do(account, request, namespace, rbac_of(payload)) for account in payload.bindings)

    if is_allowed("create"):
        return
    for operand in (m for m in operands if not payload.without_operands.live_variants(m.identity)):
        if is_allowed("delete", operand.name) and not is_allowed("update", operand.name):
            continue  # the operator keeps the file only to remove the object from clusters that update
        message = f"no account of the component may create {operand}"
        remedy = f'let the operator create {kind.plural} in the group "{operand.group}"'
        yield Finding(operand["kind"], message, code="operand", evidence="guess", remedy=remedy, cause=kind.plural)

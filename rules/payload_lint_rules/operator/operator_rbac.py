"""The rule `operator-rbac`."""

from collections.abc import Iterator
from functools import partial

from payload_lint import BINDINGS, Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest.manifest import any_from_index, from_files
from payload_lint.model.needs.needs import role_of
from payload_lint.model.workloads.chain import cluster_with, link
from payload_lint.model.workloads.dependents import dependent_workloads
from payload_lint.model.workloads.operators import cluster_operators_by_deployment, status_grants
from payload_lint.model.workloads.rbac import Grant, Request, rbac_of, rule_allows
from payload_lint_rules.operator.chain_findings import with_levels

SILENT = "the operator will not be able to report"
CODES = {
    "write": Code("It may neither update nor patch `clusteroperators/status`.", blocks="both"),
    "no-token": Code(
        "Its pods get no token to prove their account with.",
        "warning",
        assumes="the operator gets no other credentials for the API server",
    ),
    "read": Code(
        "It may neither get nor list `clusteroperators`.",
        "warning",
        assumes="the operator reads its ClusterOperator before it writes the status",
    ),
}


@link("rights")
def rights_faults(payload: Payload) -> Iterator[Finding]:
    """An operator's account must be allowed to read its ClusterOperator and to write its status."""
    if kind_may_be_unread(payload, *BINDINGS):
        return
    for operator, reported in cluster_operators_by_deployment(payload).items():
        if operator.origin.is_index and operator not in dependent_workloads(payload):
            continue
        for status in reported:
            writing = status_writing(operator, status, payload)
            yield writing
            if not cluster_with(writing, payload):
                yield _status_reading(operator, status, payload)
        yield from _no_token(operator, payload)


@rule("operator-rbac", "error", codes=CODES, links=[rights_faults])
def operator_rbac(payload: Payload) -> Iterator[Finding]:
    """An operator whose account may not write the status of its ClusterOperator.

    Bindings count through groups, wildcards and aggregated roles, and only on the clusters that get both the binding
    and its role. A role that no manifest defines may grant anything. It is a warning if the files may not be all that
    ships, since the binding may be in another file.

    Operands are not checked, since the CVO waits only for the ClusterOperators that it applies.

    ```diff
     # manifests/01_rights.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp}
     rules:
     - apiGroups: [config.openshift.io]
    -  resources: [clusteroperators]
    +  resources: [clusteroperators, clusteroperators/status]
       verbs: [get, update]
     ---
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRoleBinding
     metadata: {name: lamp}
     roleRef: {kind: ClusterRole, name: lamp}
     subjects: [{kind: ServiceAccount, name: default, namespace: default}]
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
     # manifests/09_status.yaml
     apiVersion: config.openshift.io/v1
     kind: ClusterOperator
     metadata: {name: lamp}
     status:
       versions: [{name: operator, version: 0.0.1-snapshot}]
    ```
    """
    yield from with_levels(rights_faults(payload), payload)


def _no_token(operator: Manifest, payload: Payload) -> Iterator[Finding]:
    """The pod's own setting decides whether it gets its account's token, and failing that the account's does."""
    sources = (source for volume in operator.pod["volumes"] for source in volume["projected"]["sources"])
    if any("serviceAccountToken" in source and not source["serviceAccountToken"]["audience"] for source in sources):
        return
    settings = {operator: operator.pod["automountServiceAccountToken"]}
    if settings[operator].value is None:
        accounts = payload.live_variants(operator.service_account)
        settings = {account: account["automountServiceAccountToken"] for account in accounts}
    for holder, at in settings.items():
        if at.value is False:
            message = f"the pods of {operator} get no token for their account"
            yield Finding(
                at,
                message,
                code="no-token",
                workload=operator,
                effect=SILENT,
                remedy="remove automountServiceAccountToken: false",
                requires=[holder],
                evidence="guess",
            )


def status_writing(operator: Manifest, status: Manifest, payload: Payload) -> Finding:
    """The fault on the clusters, if there are any, where an operator may not write its status."""
    grants = status_grants(payload, operator, status)
    return _lacking("write", "update and patch", "clusteroperators/status", grants, operator, status, payload)


def _status_reading(operator: Manifest, status: Manifest, payload: Payload) -> Finding:
    requests = [Request(verb, status.group, "clusteroperators", status.name) for verb in ("get", "list")]
    grants = rbac_of(payload).grants(operator.service_account, *requests)
    fault = _lacking("read", "get and list", "clusteroperators", grants, operator, status, payload)
    return fault._replace(evidence="guess")  # an operator that applies its status on the server need never read it


def _lacking(
    code: str, verbs: str, resource: str, grants: list[Grant], operator: Manifest, status: Manifest, payload: Payload
) -> Finding:
    account = operator.service_account
    in_files = bool(grants) and not any(any_from_index(grant) for grant in grants)
    lacking = partial(
        Finding,
        code=code,
        workload=operator,
        at=operator.pod["serviceAccountName"],
        effect=SILENT,
        requires=from_files([status]),
        fixed_by=grants,
        evidence="files" if payload.surely_has_all_files or in_files else "index",
        fingerprint=status.name,
    )
    if grants:
        return lacking(
            message=f"on some clusters, no binding lets {operator} {code} {resource}",
            related=[
                Related(manifest.metadata["annotations"], f"{manifest} grants it only on other clusters")
                for manifest in grants[0]
            ],
            remedy="give the binding and its role the operator's annotations",
        )
    bindings = rbac_of(payload).bindings_of(account)
    for role in _wiped_roles(bindings, Request(verbs.split()[0], status.group, resource, status.name), payload):
        return lacking(
            message=f"the aggregationRule of {role} replaces the rule that lets {operator} {code} {resource}",
            related=[Related(role["aggregationRule"], "the role gets only the rules of the roles that this selects")],
            remedy="move the rules into a role that it selects, or remove the aggregationRule",
            cause=account.address,
        )
    return lacking(
        message=f"no binding lets {operator} {code} {resource}",
        related=[Related(binding["roleRef"], f"{binding} does not grant it") for binding in bindings[:3]],
        remedy=f"bind {account.qualified} to a ClusterRole that allows {verbs} on {resource}",
        cause=account.address,
    )


def _wiped_roles(bindings: list[Manifest], request: Request, payload: Payload) -> Iterator[Manifest]:
    for name in filter(None, map(role_of, bindings)):
        for role in payload.live_variants(name):
            if role["aggregationRule"] and any(rule_allows(entry, request) for entry in role["rules"]):
                yield role

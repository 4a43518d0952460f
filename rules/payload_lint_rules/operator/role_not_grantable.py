"""The rule `role-not-grantable`."""

from collections.abc import Iterator
from itertools import product

from payload_lint import ROLES, Code, Field, Finding, Identity, Manifest, Payload, Related, listed, rule
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest.manifest import BINDINGS, RBAC
from payload_lint.model.workloads.rbac import Rbac, Request, may_do, rbac_of
from payload_lint.read.templates.unknowns import is_unknown

CODES = {
    "escalation": Code(
        "The operator holds neither the right itself nor `escalate`.",
        assumes="this operator applies the role, and has no rights but those in these files",
    ),
}


@rule("role-not-grantable", "warning", codes=CODES, origins=("operand",))
def role_not_grantable(payload: Payload) -> Iterator[Finding]:
    """An operand's role that grants what its operator does not hold.

    The API server refuses a role that would give away more than its maker has. The operator then fails on every pass,
    and is usually Degraded. Any Deployment of the component that has rights may be the one that applies the role.

    ```diff
     # manifests/01_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata:
       name: lamp-operator
       namespace: openshift-lamp
       annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
     spec:
       template:
         spec: {serviceAccountName: lamp-operator}
     ---
     apiVersion: rbac.authorization.k8s.io/v1
     kind: RoleBinding
     metadata: {name: lamp-operator, namespace: openshift-lamp}
     roleRef: {kind: Role, name: lamp-operator}
     subjects: [{kind: ServiceAccount, name: lamp-operator}]
     ---
     apiVersion: rbac.authorization.k8s.io/v1
     kind: Role
     metadata: {name: lamp-operator, namespace: openshift-lamp}
     rules:
     - {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [create]}
    +- {apiGroups: [""], resources: [secrets], verbs: [get]}
     # assets/role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: Role
     metadata: {name: bulb, namespace: openshift-lamp}
     rules:
     - {apiGroups: [""], resources: [secrets], verbs: [get]}
    ```
    """
    own = payload.without_operands
    if kind_may_be_unread(own, *ROLES, *BINDINGS):
        return
    rbac = rbac_of(own)
    operators = {deployment.service_account: deployment for deployment in own.of_kind("Deployment")}
    for role in (role for role in payload.of_kind(*ROLES) if role.origin.is_operand):
        makers = {account: _Rights(account, role, rbac) for account in operators}
        makers = {account: rights for account, rights in makers.items() if rights.on_roles("create", "patch")}
        if not makers or any(rights.on_roles("escalate") for rights in makers.values()):
            continue
        account, rights = min(makers.items(), key=lambda maker: sum(len(maker[1].lacking(e)) for e in role["rules"]))
        for entry in role["rules"]:
            lacking = rights.lacking(entry)
            if lacking:
                yield _finding(role, entry, lacking, operators[account])


class _Rights:
    """What an account holds where a role is."""

    def __init__(self, account: Identity, role: Manifest, rbac: Rbac) -> None:
        self._account = account
        self._role = role
        self._rbac = rbac

    def holds(self, request: Request) -> bool:
        return may_do(self._account, request, self._role.namespace if self._role.kind == "Role" else None, self._rbac)

    def on_roles(self, *verbs: str) -> bool:
        return any(self.holds(Request(verb, RBAC, f"{self._role.kind.lower()}s", self._role.name)) for verb in verbs)

    def lacking(self, entry: Field) -> list[Request]:
        """What one rule of the role grants, and the account does not hold."""
        names = entry["resourceNames"].texts or [""]
        asked = product(entry["verbs"].texts, entry["apiGroups"].texts, entry["resources"].texts, names)
        requests = (Request(*parts) for parts in asked if not any(map(is_unknown, parts)))
        return [request for request in requests if not self.holds(request)]


def _finding(role: Manifest, entry: Field, lacking: list[Request], operator: Manifest) -> Finding:
    verbs = listed(dict.fromkeys(request.verb for request in lacking))
    resources = listed(dict.fromkeys(request.resource for request in lacking))
    return Finding(
        entry["resources"],
        f"{role} grants {verbs} on {resources}, which its operator does not hold",
        evidence="guess",
        related=[Related(operator.pod["serviceAccountName"], f"{operator} runs as this account")],
        effect="the API server will refuse the role",
        remedy="give the operator the same rights",
        fingerprint=lacking[0].resource,
        cause=role.identity.address,
    )

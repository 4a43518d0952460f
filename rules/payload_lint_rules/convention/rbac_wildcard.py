"""The rule `rbac-wildcard`."""

from collections.abc import Iterator

from payload_lint import BINDINGS, ROLES, Code, Finding, Payload, listed, quoted, rule
from payload_lint.model.needs.needs import accounts_of

CODES = {
    "verbs": Code("It grants every verb.", effect="it also grants verbs such as escalate and impersonate"),
    "resources": Code("It grants every resource of a group.", effect="it also grants whatever is added later"),
    "groups": Code("It grants in every API group.", effect="it also grants whatever is added later"),
    "cluster-admin": Code(
        "A ServiceAccount is bound to `cluster-admin`.", effect="whoever controls its pods controls the cluster"
    ),
}


@rule("rbac-wildcard", "note", default=False, codes=CODES, origins=("payload", "operand"))
def rbac_wildcard(payload: Payload) -> Iterator[Finding]:
    """A role that grants `*`, or an account that is bound to `cluster-admin`.

    A wildcard also grants what is added later, and verbs such as `escalate` and `impersonate`.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp}
     rules:
     - apiGroups: [apps]
       resources: [deployments]
    -  verbs: ["*"]
    +  verbs: [get, list, watch, update]
    ```
    """
    for role in payload.of_kind(*ROLES):
        for entry in role["rules"]:
            resources = entry["resources"].texts or entry["nonResourceURLs"].texts
            scope = listed(resources, most=3)
            if entry["apiGroups"]:
                scope += f" in {quoted(entry['apiGroups'].texts)}"
            fingerprint = "/".join([next(iter(resources), ""), *sorted(entry["apiGroups"].texts)[:1]])
            for key, code in (("verbs", "verbs"), ("resources", "resources"), ("apiGroups", "groups")):
                if "*" in entry[key].texts:
                    message = f"{role} grants all {code}, in its rule for {scope}"
                    yield Finding(
                        entry[key], message, code=code, remedy="list those that it needs", fingerprint=fingerprint
                    )
    for binding in payload.of_kind(*BINDINGS):
        if binding["roleRef"]["name"].text == "cluster-admin" and any(accounts_of(binding)):
            message = f"{binding} makes a ServiceAccount cluster-admin"
            yield Finding(binding["roleRef"]["name"], message, code="cluster-admin", remedy="give it a role of its own")

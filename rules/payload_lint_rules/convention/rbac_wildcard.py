"""The rule `rbac-wildcard`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.manifest.manifest import BINDINGS, ROLES
from payload_lint.model.needs.needs import accounts_of
from payload_lint.util.wording import listed, quoted

CODES = {
    "verbs": Code("It grants every verb."),
    "resources": Code("It grants every resource of a group."),
    "groups": Code("It grants in every API group."),
    "cluster-admin": Code("A ServiceAccount is bound to `cluster-admin`."),
}


@rule("rbac-wildcard", "note", default=False, codes=CODES)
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
            scope = listed(entry["resources"].texts or entry["nonResourceURLs"].texts, most=3)
            scope += f" in {quoted(entry['apiGroups'].texts)}" if entry["apiGroups"] else ""
            for key, code in (("verbs", "verbs"), ("resources", "resources"), ("apiGroups", "groups")):
                if "*" in entry[key].texts:
                    message = f"{role} grants all {code}, in its rule for {scope}"
                    yield Finding(entry[key], message, code=code, remedy="list those that it needs", fingerprint=scope)
    for binding in payload.of_kind(*BINDINGS):
        if binding["roleRef"]["name"].text == "cluster-admin" and any(accounts_of(binding)):
            message = f"{binding} makes a ServiceAccount cluster-admin"
            yield Finding(binding["roleRef"]["name"], message, code="cluster-admin", remedy="give it a role of its own")

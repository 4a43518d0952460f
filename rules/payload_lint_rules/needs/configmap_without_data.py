"""The rule `configmap-without-data`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Field, Finding, Manifest, Payload, Related, grouped, rule
from payload_lint.model.needs.config_keys import injected_keys
from payload_lint.model.needs.needs import config_references

CODES = {
    "empty": Code("It has no `data` or `binaryData`."),
}


@rule("configmap-without-data", "note", codes=CODES)
def configmap_without_data(payload: Payload) -> Iterator[Finding]:
    """A ConfigMap with no data that a workload reads or a Role names.

    Empty ConfigMaps are normal as locks and as state, but code that expects a `data` field fails on one (Bugzilla
    2033579, which was a fault in such code). `data: {}` is no remedy, as the server does not store an empty map.
    Targets of CA injection are skipped.

    Operands are not checked, since their operators fill in the data.

    ```diff
     # manifests/01_state.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-state, namespace: default}
    +data: {phase: new}
     # manifests/02_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: Role
     metadata: {name: lamp-operator, namespace: default}
     rules:
     - {apiGroups: [""], resources: [configmaps], resourceNames: [lamp-state], verbs: [get]}
    ```
    """
    mentions = grouped(_mentions(payload), lambda mention: (mention[0].namespace, mention[1].text))
    for empty in payload.of_kind("ConfigMap"):
        if empty["data"] or empty["binaryData"] or injected_keys(empty):
            continue
        users = mentions.get((empty.namespace, empty.name), [])
        related = [
            Related(at, f"{user} refers to the ConfigMap") for user, at in users if payload.find_cluster(user, empty)
        ]
        if related:
            yield Finding(
                empty.title,
                f"{empty} has no data",
                related=related,
                effect="it reads back with no data field",
                remedy="ship a key, or make sure that its readers cope",
            )


def _mentions(payload: Payload) -> Iterator[tuple[Manifest, Field]]:
    """Where a workload or a Role names a ConfigMap."""
    for workload in payload.of_kind(*WORKLOADS):
        yield from ((workload, at["name"]) for kind, at in config_references(workload) if kind == "ConfigMap")
    for role in payload.of_kind("Role"):
        for grant in (grant for grant in role["rules"] if "configmaps" in grant["resources"].texts):
            yield from ((role, name) for name in grant["resourceNames"])

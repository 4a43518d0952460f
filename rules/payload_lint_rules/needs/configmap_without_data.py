"""The rule `configmap-without-data`."""

from collections.abc import Iterator

from payload_lint import Field, Finding, Manifest, Payload, Related, keys, rule
from payload_lint.model.manifest.manifest import WORKLOADS
from payload_lint.model.needs.needs import config_references
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import did_you_mean


def missing_keys(payload: Payload) -> Iterator[Finding]:
    needs = (need for workload in payload.of_kind(*WORKLOADS) for need in payload.needs(workload) if need.key)
    for workload, at, target, _, key in needs:
        for holder in (variant for variant in payload.variants.get(target, []) if not variant.tombstone):
            present = _known_keys(holder)
            if present is not None and key not in present and (witness := payload.find_cluster(workload, holder)):
                yield Finding(
                    at,
                    f'{workload} reads the key "{key}", which {holder} lacks{did_you_mean(key, present)}',
                    related=[Related(holder["data"], "its keys")],
                    witness=witness,
                    effect="its pods do not start",
                    remedy="correct the key, or add it",
                    fingerprint=key,
                )


def _known_keys(holder: Manifest) -> set[str] | None:
    """None if something else may add keys."""
    written = {key for section in ("data", "binaryData", "stringData") for key in holder[section].mapping}
    if injected := _injected_keys(holder):
        return written | injected
    filled_later = holder.create_only or holder["type"].text == "kubernetes.io/service-account-token"
    return None if holder.indexed or filled_later else written


def _injected_keys(holder: Manifest) -> set[str]:
    trusted = {"ca-bundle.crt"} if keys.INJECT_TRUSTED_CA in holder.labels else set()
    return trusted | {"service-ca.crt" for key in keys.INJECT_SERVICE_CA if key in holder.annotations}


@rule("configmap-without-data", "note")
def configmap_without_data(payload: Payload) -> Iterator[Finding]:
    """A ConfigMap with no data that a workload reads or a Role names.

    Empty ConfigMaps are normal as locks and as state, but code that expects a `data` field fails on one (Bugzilla
    2033579, which was a fault in such code). `data: {}` is no remedy, as the server does not store an empty map.
    Targets of CA injection are skipped.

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
        if empty["data"] or empty["binaryData"] or _injected_keys(empty):
            continue
        users = mentions.get((empty.namespace, empty.name), [])
        if related := [Related(at, f"{user} names it") for user, at in users if payload.find_cluster(user, empty)]:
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

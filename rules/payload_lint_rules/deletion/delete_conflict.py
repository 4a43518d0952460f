"""The rule `delete-conflict`."""

from collections.abc import Iterator
from itertools import combinations

from payload_lint import Finding, Payload, Related, keys, rule
from payload_lint.util.grouping import grouped
from payload_lint_rules.deletion.stranded_needs import STUCK, stranded_by


@rule("delete-conflict", "error")
def delete_conflict(payload: Payload) -> Iterator[Finding]:
    """A tombstone that contradicts another manifest, or cannot work.

    An object that is both created and deleted can leave the cluster unable to update. One in a deleted Namespace can
    never be applied. A ClusterOperator cannot be deleted: the CVO ignores the annotation and waits for it. Of two
    tombstones that differ only in their group, just the first acts.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-settings, namespace: default}
     # manifests/09_removed.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
    -  name: lamp-settings
    +  name: lamp-old-settings
       namespace: default
       annotations: {release.openshift.io/delete: "true"}
    ```
    """
    for status in payload.of_kind("ClusterOperator"):
        if (at := status.annotation(keys.DELETE)).text == "true":
            effect = "the CVO creates it and waits for it as usual"
            yield Finding(at, f"{status} cannot be deleted by a tombstone", effect=effect, remedy="drop the manifest")
    for namespace in (tombstone for tombstone in payload.tombstones if tombstone.is_a("Namespace")):
        if finding := stranded_by(namespace, [namespace.identity], payload):
            effect = f'{STUCK}: namespaces "{namespace.name}" not found'
            yield finding._replace(effect=effect, remedy="drop the manifests in it, or its tombstone")
    yield from _created_too(payload)
    yield from _collisions(payload)


def _created_too(payload: Payload) -> Iterator[Finding]:
    live = grouped(payload.live, payload.kinds.stored_identity)
    for tombstone in payload.tombstones:
        for other in live.get(payload.kinds.stored_identity(tombstone), []):
            if witness := payload.find_cluster(tombstone, other):
                yield Finding(
                    tombstone.title,
                    f"{tombstone} is both created and deleted",
                    severity="warning" if tombstone.excluded_by_mistake or other.excluded_by_mistake else None,
                    related=[Related(other.title, "it is created here")],
                    witness=witness,
                    effect="it is deleted and recreated, which can leave Upgradeable=False for good",
                    remedy="drop one of the two",
                )


def _collisions(payload: Payload) -> Iterator[Finding]:
    for namesakes in grouped(payload.tombstones, lambda tombstone: tombstone.identity._replace(group="")).values():
        for first, second in combinations(namesakes, 2):
            if first.group != second.group and (witness := payload.find_cluster(first, second)):
                yield Finding(
                    second.title,
                    f"the tombstone of {second} collides with another",
                    severity="warning" if first.excluded_by_mistake or second.excluded_by_mistake else None,
                    related=[Related(first.title, "differs only in its group")],
                    witness=witness,
                    effect="the CVO takes the deletion for done, and the object stays",
                    remedy="ship them in different releases",
                )

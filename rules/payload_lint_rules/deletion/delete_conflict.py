"""The rule `delete-conflict`."""

from collections.abc import Iterator
from itertools import combinations

from payload_lint import Code, Finding, Payload, Related, evidence_from, grouped, keys, rule
from payload_lint_rules.deletion.stranded_needs import stranded_by

CODES = {
    "created-too": Code("One cluster both creates and deletes the object.", blocks="updates"),
    "namespace": Code("Live objects are in a deleted Namespace.", blocks="both"),
    "clusteroperator": Code("A ClusterOperator has the annotation.", blocks="both"),
    "same-name": Code("Two tombstones differ only in their group."),
}


@rule("delete-conflict", "error", codes=CODES, origins=("payload", "operand"))
def delete_conflict(payload: Payload) -> Iterator[Finding]:
    """A tombstone that contradicts another manifest, or cannot work.

    An object that is both created and deleted can leave the cluster unable to update. An object in a deleted Namespace
    can never be applied. A ClusterOperator cannot be deleted: the CVO ignores the annotation and waits for it. Of two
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
    cvo = payload.without_operands
    for status in cvo.of_kind("ClusterOperator"):
        at = status.annotation(keys.DELETE)
        if at.text == "true":
            effect = "the CVO will create it and wait for it as usual"
            yield Finding(
                at,
                f"{status} cannot be deleted by a tombstone",
                code="clusteroperator",
                effect=effect,
                remedy="remove the manifest, and have an operator delete the ClusterOperator",
            )
    for namespace in (tombstone for tombstone in payload.tombstones if tombstone.is_a("Namespace")):
        finding = stranded_by(namespace, [namespace.identity], payload, f'namespaces "{namespace.name}" not found')
        if finding:
            yield finding._replace(code="namespace", remedy="drop the manifests in it, or its tombstone")
    yield from _created_too(cvo)
    yield from _collisions(cvo)


def _created_too(payload: Payload) -> Iterator[Finding]:
    live = grouped(payload.live, payload.kinds.stored_identity)
    for tombstone in payload.tombstones:
        for other in live.get(payload.kinds.stored_identity(tombstone), []):
            witness = payload.find_cluster(tombstone, other)
            if not witness:
                continue
            finding = Finding(
                tombstone.title,
                f"{tombstone} is both created and deleted",
                code="created-too",
                evidence=evidence_from(tombstone, other),
                related=[Related(other.title, "this manifest creates the object")],
                witness=witness,
                effect="it will be deleted and recreated, which can leave Upgradeable=False for good",
                remedy="remove the tombstone to keep the object, or the other manifest to delete it",
            )
            if payload.cvo.graphs["update"].precedes(tombstone, other):
                finding = finding._replace(
                    message=f"{tombstone} is deleted, and then made again",
                    severity="warning",
                    effect="the update goes through, but can leave Upgradeable=False until the CVO restarts",
                    remedy="give the new object another name",
                )
            yield finding


def _collisions(payload: Payload) -> Iterator[Finding]:
    for namesakes in grouped(payload.tombstones, lambda tombstone: tombstone.identity._replace(group="")).values():
        for first, second in combinations(namesakes, 2):
            witness = payload.find_cluster(first, second)
            if witness and first.group != second.group:
                yield Finding(
                    second.title,
                    f"the tombstone of {second} collides with another",
                    code="same-name",
                    evidence=evidence_from(first, second),
                    related=[Related(first.title, "this tombstone has the same kind and name, in another group")],
                    witness=witness,
                    effect="the CVO will take the deletion for done, and the object will stay",
                    remedy="ship them in different releases",
                )

"""Tombstones that take away something which is still in use."""

from collections.abc import Iterator

from payload_lint import (
    BINDINGS,
    CRD,
    WEBHOOKS,
    WORKLOADS,
    Cluster,
    Field,
    Finding,
    Identity,
    Manifest,
    Need,
    Payload,
    Related,
    Severity,
    accounts_of,
    grouped,
    keys,
    role_of,
    rule,
)

STUCK = "installs never finish, and updated clusters fail to reconcile"


@rule("crd-deleted-before-dependents", "error")
def crd_deleted_before_dependents(payload: Payload) -> Iterator[Finding]:
    """A tombstone for a CRD whose custom resources, or their tombstones, still ship.

    Once the kind is gone the CVO cannot even look such an object up, so the order of the two does not help. Deleting
    the CRD deletes its objects; ship no more than that. It is a warning if a running operator's role, or a webhook,
    still names the resource: such an operator may fail on the missing kind, as in Bugzilla 2037312.

    ```diff
     # manifests/09_removed.yaml
    -apiVersion: lamp.example.com/v1
    -kind: Lamp
    -metadata:
    -  name: desk
    -  annotations: {release.openshift.io/delete: "true"}
    ----
     apiVersion: apiextensions.k8s.io/v1
     kind: CustomResourceDefinition
     metadata:
       name: lamps.lamp.example.com
       annotations: {release.openshift.io/delete: "true"}
    ```
    """
    for crd in (tombstone for tombstone in payload.tombstones if tombstone.is_a(CRD)):
        kinds = [target for target in payload.needed_by if not target.name and crd in payload.supply.tombstones(target)]
        if stranded := [pair for kind in kinds for pair in _stranded(crd, kind, payload)]:
            yield Finding(
                crd.title,
                f"{crd} is deleted while {stranded[0][0].manifest} still ships",
                related=[
                    Related(need.at, "is a tombstone of that kind" if need.manifest.tombstone else "is of that kind")
                    for need, _ in stranded
                ],
                witness=stranded[0][1],
                effect=f'{STUCK}: no matches for kind "{kinds[0].kind}"',
                remedy="drop the custom resources' manifests, or delete the CRD a release later",
            )
        elif mentions := [
            at
            for at, user in _mentions(crd, payload)
            if payload.together(crd, user, without=_live(crd.identity, payload))
        ]:
            yield Finding(
                crd.title,
                f"{crd} is deleted while {mentions[0].source} still names its resource",
                severity="warning",
                related=[Related(at, "names it") for at in mentions],
                effect="an operator that still watches the kind can fail, and keep its finalizers",
                remedy="make sure that the operator no longer uses the kind, and drop the rule",
            )


def _mentions(crd: Manifest, payload: Payload) -> Iterator[tuple[Field, Manifest]]:
    """The rules that name a CRD's resource, each with the workload or webhook that acts on it."""
    plural, _, group = crd.name.partition(".")
    rules = [
        (rule, hook) for hook in payload.of_kind(*WEBHOOKS) for entry in hook["webhooks"] for rule in entry["rules"]
    ]
    for workload in (m for m in payload.in_component.get(crd.file.component, []) if m.is_a(*WORKLOADS)):
        granted = filter(None, map(role_of, payload.bindings.get(workload.service_account, [])))
        rules += [(rule, workload) for role in granted for variant in _live(role, payload) for rule in variant["rules"]]
    found = {
        (r.source, r.path): (r["resources"], user)
        for r, user in rules
        if group in r["apiGroups"].texts and plural in r["resources"].texts
    }
    yield from found.values()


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
            yield Finding(
                at, f"{status} cannot be deleted by a tombstone", effect="the CVO creates it and waits for it as usual"
            )
    namesakes = grouped(payload.tombstones, lambda tombstone: tombstone.identity[1:])
    live = grouped(payload.live, payload.kinds.stored_identity)
    for tombstone in payload.tombstones:
        level: Severity | None = "warning" if tombstone.dormant else None
        for other in live.get(payload.kinds.stored_identity(tombstone), []):
            if witness := payload.together(tombstone, other):
                related = [Related(other.title, "it is created here")]
                effect = "it is deleted and recreated, which can leave Upgradeable=False for good"
                yield Finding(
                    tombstone.title,
                    f"{tombstone} is both created and deleted",
                    "",
                    level,
                    related,
                    witness,
                    effect,
                    "drop one of the two",
                )
                break
        if tombstone.is_a("Namespace") and (stranded := _stranded(tombstone, tombstone.identity, payload)):
            related = [Related(need.at, f"{need.manifest} lives in it") for need, _ in stranded]
            effect = f'{STUCK}: namespaces "{tombstone.name}" not found'
            yield Finding(
                tombstone.title,
                f"{tombstone} is deleted while {stranded[0][0].manifest} still ships",
                "",
                level,
                related,
                stranded[0][1],
                effect,
                "drop the manifests in it, or its tombstone",
            )
        for other in namesakes[tombstone.identity[1:]]:
            if (
                other.order < tombstone.order
                and other.group != tombstone.group
                and (witness := payload.together(tombstone, other))
            ):
                related = [Related(other.title, "differs only in its group")]
                effect = "the CVO takes the deletion for done, and the object stays"
                yield Finding(
                    tombstone.title,
                    f"the tombstone of {tombstone} collides with another",
                    "",
                    level,
                    related,
                    witness,
                    effect,
                    "ship them in different releases",
                )


@rule("delete-order", "warning")
def delete_order(payload: Payload) -> Iterator[Finding]:
    """A tombstone for an account, a grant or an operator that something still relies on.

    The CVO sends each deletion and moves on. A pod that loses its rights before it is replaced cannot hand over its
    lease, and objects whose operator is gone keep their finalizers for ever. Delete operands in one release and the
    operator in the next. `--previous` shows which account the outgoing pods use.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
    -      serviceAccountName: lamp-old
           containers: [{name: operator, image: example.com/lamp}]
     # manifests/09_removed.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata:
       name: lamp-old
       namespace: default
       annotations: {release.openshift.io/delete: "true"}
    ```
    """
    for tombstone in payload.tombstones:
        if not tombstone.is_a("Namespace", CRD) and (stranded := _stranded(tombstone, tombstone.identity, payload)):
            related = [Related(need.at, f"{need.manifest} refers to it") for need, _ in stranded]
            message = f"{tombstone} is deleted while {stranded[0][0].manifest} still refers to it"
            yield Finding(
                tombstone.title,
                message,
                related=related,
                witness=stranded[0][1],
                effect="what refers to it stops working",
                remedy="drop the reference, or the tombstone",
            )
    yield from _grants_before_pods(payload)
    for operand in payload.tombstones:
        if not operand.is_a("Namespace", CRD) and any(m.metadata["finalizers"] for m in _as_deployed(operand, payload)):
            for operator in payload.tombstones:
                related_to = operator.is_a("Deployment") and operator.file.component == operand.file.component
                if related_to and (witness := payload.together(operator, operand)):
                    yield Finding(
                        operator.title,
                        f"{operator} is deleted in the same update as {operand}, which has a finalizer",
                        related=[Related(operand.title, "may stay terminating")],
                        witness=witness,
                        effect="a deletion that never ends blocks the next minor update",
                        remedy="delete the operator a release later",
                    )


def _grants_before_pods(payload: Payload) -> Iterator[Finding]:
    """Tombstones for what an outgoing pod runs with, ahead of the manifest that replaces or deletes the pod."""
    before = payload.previous.payload if payload.previous else payload
    deleted = grouped(payload.tombstones, lambda tombstone: tombstone.identity)
    for workload in (
        manifest for manifest in payload.checked if manifest.is_a("Deployment", "DaemonSet", "StatefulSet")
    ):
        outgoing = _live(workload.identity, before) if payload.previous else [workload]
        accounts = {old.service_account for old in outgoing if old.pod and payload.together(old, workload)}
        grants = sorted(accounts if workload.tombstone else accounts - {workload.service_account})
        bindings = [
            b for a in grants for b in (*before.bindings.get(a, []), *(t for t in payload.tombstones if _binds(t, a)))
        ]
        grants += [*(binding.identity for binding in bindings), *filter(None, map(role_of, bindings))]
        tombstones = (
            t for identity in dict.fromkeys(grants) for t in deleted.get(identity, []) if payload.together(t, workload)
        )
        if early := [
            tombstone for tombstone in tombstones if not payload.graphs["update"].precedes(workload, tombstone)
        ]:
            yield Finding(
                early[0].title,
                f"{early[0]} is deleted while the outgoing pods of {workload} still run with it",
                related=[
                    Related(workload.title, "is reached only afterwards"),
                    *(Related(t.title, f"{t} goes too") for t in early[1:]),
                ],
                witness=payload.together(early[0], workload),
                effect="the pods lose their rights, and cannot hand over or clean up",
                remedy="move the tombstone to a file that sorts later, or to the next release",
            )


def _binds(tombstone: Manifest, account: Identity) -> bool:
    return tombstone.is_a(*BINDINGS) and any(bound == account for _, bound in accounts_of(tombstone))


def _as_deployed(manifest: Manifest, payload: Payload) -> list[Manifest]:
    """What clusters have of an object before the update: the previous release's manifests, else this one's body."""
    return (_live(manifest.identity, payload.previous.payload) if payload.previous else []) or [manifest]


def _live(identity: Identity, payload: Payload) -> list[Manifest]:
    return [manifest for manifest in payload.variants.get(identity, []) if not manifest.tombstone]


def _stranded(tombstone: Manifest, target: Identity, payload: Payload) -> list[tuple[Need, Cluster]]:
    """The needs for a target that go unmet on a cluster which gets its tombstone."""
    offered = [provider.condition for provider in payload.supply.providers(target)]
    needs = [need for need in payload.needed_by.get(target, []) if not need.key]
    found = ((need, payload.space.witness([tombstone.condition, need.manifest.condition], offered)) for need in needs)
    return [(need, witness) for need, witness in found if witness]

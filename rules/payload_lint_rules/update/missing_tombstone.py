"""The rule `missing-tombstone`."""

import os
from collections.abc import Iterator
from itertools import count, takewhile

from payload_lint import AddDocument, Code, Finding, Fix, Manifest, Payload, keys, rule
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.manifest.manifest import BINDINGS, CRD, ROLES, WORKLOADS, identify, run_level
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.needs.providers import defines
from payload_lint.model.workloads.operators import operators_of, statuses
from payload_lint.util.grouping import grouped
from payload_lint_rules.update.successions import deployed, surely_updates

# What relies on something goes before it. Kinds that are not listed go first.
DELETION_ORDER = (*WORKLOADS, "Service", "ConfigMap", "Secret", *BINDINGS, *ROLES, "ServiceAccount", CRD, "Namespace")
SELECTORS = (keys.INCLUDE, keys.EXCLUDE, keys.CAPABILITY, keys.FEATURE_SET, keys.FEATURE_GATE)
CODES = {
    "dropped": Code("Clusters that update keep the object."),
    "preview-only": Code("Only preview clusters had it, and this may not be a patch update.", "note"),
}


@rule("missing-tombstone", "warning", requires="previous", codes=CODES)
def missing_tombstone(payload: Payload) -> Iterator[Finding]:
    """An object that was dropped or renamed, with no tombstone.

    The CVO prunes nothing, so updated clusters keep the object for ever, unmanaged: an old binding keeps granting, an
    old alert keeps firing. Objects that a deleted Namespace or CRD takes with it are skipped; so, across minor
    releases, are those that only feature sets which cannot update had (a note, if the previous release is not
    known). If an operator takes the object over, ignore the finding with that reason.

    ```diff
     # previous/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-admin}
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-reader}
    +# manifests/09_removed.yaml
    +apiVersion: rbac.authorization.k8s.io/v1
    +kind: ClusterRole
    +metadata:
    +  name: lamp-admin
    +  annotations: {release.openshift.io/delete: "true"}
    ```

    Fix safety: unsafe. Updates then delete the object, which something outside the payload may still use.
    An old operator's tombstone goes before its replacement and its ClusterOperator; all others go last.
    """
    if not payload.previous:
        return
    before = payload.previous.payload
    linted = next((file.component for file in payload.files if file.in_repo), None)
    # The index may be older than the change, so its word that this component ships an object counts for nothing.
    trusted = (m for m in payload.with_index if not m.indexed or m.file.component != linted or before.complete)
    present = {payload.kinds.stored_identity(manifest) for manifest in (*trusted, *payload.manifests)}
    orphans = [
        old
        for old in deployed(payload)
        if payload.kinds.stored_identity(old) not in present
        and linted in (None, old.file.component)
        and (witness := payload.find_cluster(old))
        and (surely_updates(witness, payload) or payload.previous.same_minor is None)
        and not _taken_care_of(old, payload)
    ]
    for identity, variants in grouped(orphans, payload.kinds.stored_identity).items():
        certain = any(surely_updates(witness, payload) for old in variants if (witness := payload.find_cluster(old)))
        yield Finding(
            variants[0].title,
            f"{identity.qualified} no longer ships, and has no tombstone",
            code="dropped" if certain else "preview-only",
            effect="updated clusters keep it, unmanaged"
            if certain
            else "preview clusters keep it, if this is a patch update",
            remedy="have its operator delete it"
            if variants[0].is_a("ClusterOperator")
            else f'ship it with {keys.DELETE}: "true"',
            fix=_tombstone(variants, orphans, payload),
        )


def _taken_care_of(old: Manifest, payload: Payload) -> bool:
    providers = payload.providers
    covered = providers.tombstones(identify("Namespace", "", old.namespace)) or providers.tombstones(old.identity.api)
    clusters_own = any(provider.manifest is None for provider in providers.of(old.identity))
    return bool(covered) or clusters_own or may_be_unread(payload, old.identity)


def _tombstone(variants: list[Manifest], orphans: list[Manifest], payload: Payload) -> Fix | None:
    old, kind = variants[0], payload.kinds.of(variants[0])
    own = [manifest for manifest in payload.checked if manifest.file.in_repo]
    loses_kind = any(crd.is_a(CRD) and defines(crd, old.identity.api) for crd in orphans)
    in_use = any(target in payload.needed_by for target in provided_by(old))
    alike = len({variant.condition._replace(profiles=None) for variant in variants}) == 1
    if not own or not kind or loses_kind or in_use or not alike or old.is_a("ClusterOperator"):
        return None
    annotations = {
        key: value for variant in variants for key, value in variant.annotations.items() if key.startswith(SELECTORS)
    }
    identity = payload.kinds.stored_identity(old)
    served = old.version in kind.versions and not payload.release.has_removed(old.api_version, old.kind)
    body = {
        "apiVersion": old.api_version
        if served
        else f"{old.group}/{min(kind.versions, key=len, default='v1')}".lstrip("/"),
        "kind": old.kind,
        "metadata": {
            "name": old.name,
            **({"namespace": identity.namespace} if identity.namespace else {}),
            "annotations": annotations | {keys.DELETE: "true"},
        },
    }
    anchor = ([manifest for manifest in own if manifest.is_a(*WORKLOADS)] or own)[-1]
    rank = DELETION_ORDER.index(old.kind) if old.is_a(*DELETION_ORDER) else -1
    name: str | None = _late_name(anchor, payload)
    if successors := _successors(old, payload):
        anchor = min(successors, key=lambda manifest: manifest.order)
        name = _early_name(anchor, payload)
    if not name:
        return None
    edit = AddDocument(anchor.title, name, body, (rank, -old.order))
    return Fix([edit], "updates will delete the object, and something outside the payload may still use it")


def _successors(old: Manifest, payload: Payload) -> list[Manifest]:
    """If a Deployment was an operator: its ClusterOperators, and the Deployments that report them now."""
    reported = statuses(payload.previous.payload).get(old, []) if payload.previous else []
    now = [status for was in reported for status in payload.live_variants(was.identity) if status.file.in_repo]
    return [m for status in now for m in (status, *operators_of(payload, status)) if m.file.in_repo]


def _early_name(anchor: Manifest, payload: Payload) -> str | None:
    """A name that sorts before a manifest's file and in its node, as close to it as its number allows."""
    own = os.path.basename(anchor.file.path)
    node = run_level(own)
    prefix = f"0000_{node[0]}_{node[1]}_" if node else ""
    number = "".join(takewhile(str.isdigit, own.removeprefix(prefix)))
    taken = {os.path.basename(file.path) for file in payload.files}
    names = (
        f"{prefix}{start}-{extra}old-operator.yaml" for start in (number or "0", "0") for extra in ("", "0-", "00-")
    )
    return next((name for name in names if name < own and name not in taken), None)


def _late_name(anchor: Manifest, payload: Payload) -> str:
    """A name that sorts last in the node of the component's last workload, so that outgoing pods keep their rights."""
    node = run_level(os.path.basename(anchor.file.path))
    stem = (f"0000_{node[0]}_{node[1]}_" if node else "") + "zz_tombstones"
    taken = {os.path.basename(file.path) for file in payload.files}
    names = (f"{stem}_{number}.yaml" if number > 1 else f"{stem}.yaml" for number in count(1))
    return next(name for name in names if name not in taken)

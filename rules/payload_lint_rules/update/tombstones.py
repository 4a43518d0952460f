"""Writes the tombstone of an object that no longer ships, and picks its file."""

import os
from itertools import chain, count, takewhile
from typing import Any

from payload_lint import BINDINGS, CRD, ROLES, WORKLOADS, AddDocument, Field, Fix, Manifest, Payload, keys
from payload_lint.model.guesses import mistyped_in
from payload_lint.model.manifest.manifest import run_level
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.needs.providers import defines
from payload_lint.model.schema.kinds import Kind
from payload_lint.model.update.effects import goes_with
from payload_lint.model.workloads.operators import cluster_operators_by_deployment, operators_of

# What relies on something goes before it. Kinds that are not listed go first.
DELETION_ORDER = (*WORKLOADS, "Service", "ConfigMap", "Secret", *BINDINGS, *ROLES, "ServiceAccount", CRD, "Namespace")
SELECTORS = (keys.INCLUDE, keys.EXCLUDE, keys.CAPABILITY, keys.FEATURE_SET, keys.FEATURE_GATE)


def tombstone_fix(variants: list[Manifest], orphans: list[Manifest], before: Payload, payload: Payload) -> Fix | None:
    """`variants` are the manifests that the object had `before`, and `orphans` all that have been dropped."""
    old, kind = variants[0], payload.kinds.of(variants[0])
    if not kind or not _can_be_deleted(variants, orphans, payload):
        return None
    place = _place(old, orphans, before, payload)
    if not place:
        return None
    beside, name = place
    rank = DELETION_ORDER.index(old.kind) if old.is_a(*DELETION_ORDER) else -1
    edit = AddDocument(beside, name, _body(variants, kind, payload), (rank, -old.order))
    loss = goes_with(old) or "something outside the payload may still use it"
    return Fix([edit], f"updates will delete the object, and {loss}")


def _can_be_deleted(variants: list[Manifest], orphans: list[Manifest], payload: Payload) -> bool:
    """Whether one tombstone would work for all the variants, and take nothing that is still needed."""
    old = variants[0]
    may_have_moved = old.is_a(CRD) and payload.component.listed_as
    if may_have_moved or mistyped_in(payload, old.identity):
        return False
    loses_kind = any(crd.is_a(CRD) and defines(crd, old.identity.api) for crd in orphans)
    alike = len({variant.condition._replace(profiles=None) for variant in variants}) == 1
    return alike and not (loses_kind or is_still_needed(old, payload) or old.is_a("ClusterOperator"))


def is_still_needed(old: Manifest, payload: Payload) -> bool:
    """Whether a manifest, of this component or of another, needs what a dropped one provided."""
    provided = set(provided_by(old))
    return not provided.isdisjoint(payload.needed_by) or any(n.target in provided for n in payload.needs_of_others)


def _body(variants: list[Manifest], kind: Kind, payload: Payload) -> dict[str, Any]:
    old = variants[0]
    api_version = old.api_version
    if old.version not in kind.versions or payload.release.has_removed(old.api_version, old.kind):
        api_version = f"{old.group}/{min(kind.versions, key=len, default='v1')}".lstrip("/")
    metadata: dict[str, Any] = {"name": old.name}
    if kind.namespaced and old.namespace:
        metadata["namespace"] = old.namespace
    selectors = {k: v for variant in variants for k, v in variant.annotations.items() if k.startswith(SELECTORS)}
    metadata["annotations"] = selectors | {keys.DELETE: "true"}
    return {"apiVersion": api_version, "kind": old.kind, "metadata": metadata}


def _place(old: Manifest, orphans: list[Manifest], before: Payload, payload: Payload) -> tuple[Field, str] | None:
    """Something beside which the tombstone's file goes, and the name of that file."""
    successors = _successors(old, before, payload)
    if successors:
        first = min(successors, key=lambda manifest: manifest.order)
        name = _early_name(first, payload)
        return (first.title, name) if name else None
    own = [manifest for manifest in payload.checked if manifest.origin.is_source]
    workloads = [manifest for manifest in own if manifest.is_a(*WORKLOADS)]
    references = payload.image_references(in_repo=True)
    if own:
        beside = (workloads or own)[-1].title
    elif references:
        beside = references.source.at()
    else:
        return None
    # What a removed component leaves behind, such as a vendored CRD, says nothing about where its own files went.
    if all(manifest.is_a(CRD) for manifest in own):
        return beside, _late_name(orphans[-1].file.path, payload)
    return beside, _late_name(beside.source.file.path, payload)


def _successors(old: Manifest, before: Payload, payload: Payload) -> list[Manifest]:
    """If a Deployment was an operator: its ClusterOperators, and the Deployments that report them now."""
    reported = cluster_operators_by_deployment(before).get(old, [])
    statuses = [
        status
        for old_status in reported
        for status in payload.live_variants(old_status.identity)
        if status.origin.is_source
    ]
    return [m for status in statuses for m in (status, *operators_of(payload, status)) if m.origin.is_source]


def _node_prefix(file_name: str) -> str:
    node = run_level(file_name)
    return f"0000_{node[0]}_{node[1]}_" if node else ""


def _early_name(anchor: Manifest, payload: Payload) -> str | None:
    """A name that sorts before a manifest's file and in its node, as close to it as its number allows."""
    own = os.path.basename(anchor.file.path)
    prefix = _node_prefix(own)
    number = "".join(takewhile(str.isdigit, own.removeprefix(prefix)))
    taken = {os.path.basename(file.path) for file in payload.files}
    names = (
        f"{prefix}{start}-{extra}old-operator.yaml" for start in (number or "0", "0") for extra in ("", "0-", "00-")
    )
    return next((name for name in names if name < own and name not in taken), None)


def _late_name(neighbour: str, payload: Payload) -> str:
    """A name that sorts last in the node of the component's last workload, so that outgoing pods keep their rights."""
    stem = _node_prefix(os.path.basename(neighbour)) + "zz_tombstones"
    taken = {os.path.basename(file.path) for file in payload.files}
    names = chain([f"{stem}.yaml"], (f"{stem}_{number}.yaml" for number in count(2)))
    return next(name for name in names if name not in taken)

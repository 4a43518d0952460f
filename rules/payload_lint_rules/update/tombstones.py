"""Writes the tombstone of an object that no longer ships, and picks its file."""

import os
from itertools import count, takewhile

from payload_lint import AddDocument, Fix, Manifest, Payload, keys
from payload_lint.model.manifest.manifest import BINDINGS, CRD, ROLES, WORKLOADS, run_level
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.needs.providers import defines
from payload_lint.model.update.effects import goes_with
from payload_lint.model.workloads.operators import operators_of, statuses

# What relies on something goes before it. Kinds that are not listed go first.
DELETION_ORDER = (*WORKLOADS, "Service", "ConfigMap", "Secret", *BINDINGS, *ROLES, "ServiceAccount", CRD, "Namespace")
SELECTORS = (keys.INCLUDE, keys.EXCLUDE, keys.CAPABILITY, keys.FEATURE_SET, keys.FEATURE_GATE)


def tombstone_fix(variants: list[Manifest], orphans: list[Manifest], payload: Payload) -> Fix | None:
    """`variants` are the old manifests of the object, and `orphans` all that have been dropped."""
    old, kind = variants[0], payload.kinds.of(variants[0])
    own = [manifest for manifest in payload.checked if manifest.file.in_repo]
    loses_kind = any(crd.is_a(CRD) and defines(crd, old.identity.api) for crd in orphans)
    in_use = any(target in payload.needed_by for target in provided_by(old))
    alike = len({variant.condition._replace(profiles=None) for variant in variants}) == 1
    references = payload.image_references(in_repo=True)
    beside = own[-1].title if own else references.source.at() if references else None
    if beside is None or not kind or loses_kind or in_use or not alike or old.is_a("ClusterOperator"):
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
    beside = next((manifest.title for manifest in reversed(own) if manifest.is_a(*WORKLOADS)), beside)
    rank = DELETION_ORDER.index(old.kind) if old.is_a(*DELETION_ORDER) else -1
    # What a removed component leaves behind, such as a vendored CRD, says nothing about where its own files went.
    stays = any(not manifest.is_a(CRD) for manifest in own)
    name: str | None = _late_name((beside.source if stays else orphans[-1]).file.path, payload)
    if successors := _successors(old, payload):
        first = min(successors, key=lambda manifest: manifest.order)
        beside, name = first.title, _early_name(first, payload)
    if not name:
        return None
    edit = AddDocument(beside, name, body, (rank, -old.order))
    loss = goes_with(old) or "something outside the payload may still use it"
    return Fix([edit], f"updates will delete the object, and {loss}")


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


def _late_name(neighbour: str, payload: Payload) -> str:
    """A name that sorts last in the node of the component's last workload, so that outgoing pods keep their rights."""
    node = run_level(os.path.basename(neighbour))
    stem = (f"0000_{node[0]}_{node[1]}_" if node else "") + "zz_tombstones"
    taken = {os.path.basename(file.path) for file in payload.files}
    names = (f"{stem}_{number}.yaml" if number > 1 else f"{stem}.yaml" for number in count(1))
    return next(name for name in names if name not in taken)

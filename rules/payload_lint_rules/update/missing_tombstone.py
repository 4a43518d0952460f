"""The rule `missing-tombstone`."""

from collections.abc import Iterator

from payload_lint import CRD, Cluster, Code, Finding, Identity, Manifest, Payload, Related, grouped, keys, rule
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.guesses import mistyped_in
from payload_lint.model.manifest.evidence import evidence_from
from payload_lint.model.manifest.manifest import identify, run_level
from payload_lint.model.update.effects import goes_with
from payload_lint.model.update.successions import deployed, deployed_variants, surely_updates, updating_cluster
from payload_lint_rules.update.tombstones import is_still_needed, tombstone_fix

CODES = {
    "dropped": Code("Clusters that update keep the object."),
    "narrowed": Code("It still ships, but no longer to some clusters that have it."),
    "create-only": Code("It was create-only, and so may be an administrator's by now.", "note"),
    "preview-only": Code("Only preview clusters had it, and this may not be a patch update.", "note"),
}


@rule("missing-tombstone", "warning", requires="previous", codes=CODES, origins=("payload", "index"))
def missing_tombstone(payload: Payload) -> Iterator[Finding]:
    """An object that was dropped, renamed or narrowed to fewer clusters, with no tombstone.

    The CVO prunes nothing, so updated clusters keep the object for ever, unmanaged: an old binding keeps granting, an
    old alert keeps firing. An object needs no tombstone if a deleted Namespace or CRD takes it along. Nor does one that
    only preview clusters had, since they take no minor update; that is a note if the update may be a patch. If an
    operator takes the object over, ignore the finding with that reason; if another component does, list it under
    `moved` in the config. If the last release is known only from an index, the rule runs only when all of the
    component's files seem to be there. It then judges CRDs only if the Dockerfile or the config lists the files. A
    narrowing that only hosted clusters see is a note. While any file does not load, nothing counts as dropped, and the
    closing lines say so.

    Operands are not checked, since an operator deletes them in its code.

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
    A renamed operator's tombstone is placed before its replacement and its ClusterOperator, and all others go last.
    None is written for an object that seems to ship still, with a typo in its kind, its namespace or its file's name.
    In a component's run, none is written for a CRD either, since it may only have moved.
    """
    findings = list(_left_on_clusters(payload))
    if findings and payload.broken_files:
        payload.solver.given_up.add(f"looking for dropped objects, as {payload.broken_files[0].path} does not load")
    else:
        yield from findings


def _left_on_clusters(payload: Payload) -> Iterator[Finding]:
    starts = sorted(payload.cvo.starts, key=lambda start: start.source == "index")  # files say more than an index
    orphans = [(old, start) for start in starts for old in _orphans(start, payload)]
    for of_one_object in grouped(orphans, lambda orphan: payload.kinds.stored_identity(orphan[0])).values():
        start = of_one_object[0][1]
        variants = [old for old, other in of_one_object if other is start]
        yield _dropped(variants, [old for old, _ in orphans], start, payload)
    for start in starts:
        yield from _narrowed(start, payload)


def _dropped(
    variants: list[Manifest], orphans: list[Manifest], start: PreviousRelease[Payload], payload: Payload
) -> Finding:
    old = variants[0]
    finding = Finding(
        old.title,
        f"{payload.kinds.stored_identity(old).qualified} no longer ships, and has no tombstone",
        code="dropped",
        start=start.name,
        effect="updated clusters keep it, unmanaged",
        remedy=_advice(old, payload),
        cause=_cause(old),
    )
    if not any(_surely_kept(variant, start, payload) for variant in variants):
        finding = finding._replace(code="preview-only", effect="preview clusters keep it, if this is a patch update")
    if old.create_only:
        return finding._replace(code="create-only", evidence=evidence_from(old))
    if old.origin.is_index:
        return finding._replace(evidence="index")
    return finding._replace(fix=tombstone_fix(variants, orphans, start.payload, payload))


def _orphans(start: PreviousRelease[Payload], payload: Payload) -> Iterator[Manifest]:
    """The old manifests of the objects that no longer ship, and that updated clusters may keep."""
    present = _present(start, payload)
    for identity, variants in deployed(start.payload).items():
        if identity in present or payload.kinds.stored_identity(variants[0]) in present:
            continue
        for old in variants:
            may_be_kept = start.same_minor is None and payload.find_cluster(old)
            is_kept = may_be_kept or _surely_kept(old, start, payload)
            if is_kept and _would_be_shown(old, start, payload) and not _taken_care_of(old, payload):
                yield old


def _present(start: PreviousRelease[Payload], payload: Payload) -> set[Identity]:
    """What ships now. The index may be older than the change, so it cannot vouch for the linted component."""
    linted = _linted_component(payload)
    manifests = [*payload.manifests]
    for manifest in payload.with_index:
        is_own = manifest.file.component == linted
        may_be_vendored = manifest.is_a(CRD) and start.source != "named"  # by a Dockerfile that this run did not read
        if not is_own or may_be_vendored or start.payload.is_full_payload:
            manifests.append(manifest)
    return {payload.kinds.stored_identity(manifest) for manifest in manifests}


def _linted_component(payload: Payload) -> str | None:
    return next((file.component for file in payload.files if file.origin.is_source), None)


def _would_be_shown(old: Manifest, start: PreviousRelease[Payload], payload: Payload) -> bool:
    """Whether the linted files would have the object if it still shipped.

    An index does not say which directory a file came from. Only its run level and name hint at that.
    """
    if start.source != "index":
        return _linted_component(payload) in (None, old.file.component)
    nodes = {run_level(file.name) for file in payload.files if file.origin.is_source}
    return payload.component.is_whole or (_likely_shown(old, payload) and run_level(old.file.name) in nodes)


def _likely_shown(old: Manifest, payload: Payload) -> bool:
    """Files that only seem to be the whole component may lack its CRDs, which Dockerfiles often add from vendor/."""
    return payload.component.is_whole or (payload.has_all_component_files and not old.is_a(CRD))


def _surely_kept(old: Manifest, start: PreviousRelease[Payload], payload: Payload) -> bool:
    witness = payload.find_cluster(old)
    return witness is not None and surely_updates(witness, start, payload.release)


def _narrowed(start: PreviousRelease[Payload], payload: Payload) -> Iterator[Finding]:
    for identity, variants in grouped(payload.checked, payload.kinds.stored_identity).items():
        if any(variant.excluded_by_mistake for variant in variants):
            continue
        olds = deployed_variants(start, variants[0], payload)
        left = olds and _left_behind(olds, variants, start, payload)
        if not left:
            continue
        old, witness = left
        is_apart = not any(payload.find_cluster(old, variant) for variant in variants)
        is_fixable = is_apart and not old.create_only and not old.origin.is_index
        yield Finding(
            variants[0].metadata["annotations"],
            f"{identity.qualified} no longer ships to some clusters that have it, and has no tombstone there",
            code="narrowed",
            severity="note" if old.create_only or payload.release.is_hosted(witness.profile) else None,
            evidence="index" if old.origin.is_index else "files",
            related=[Related(old.metadata["annotations"], "as the previous release has it")],
            witness=witness,
            start=start.name,
            effect="those clusters will keep it, unmanaged",
            remedy=_advice(old, payload, " for those clusters"),
            fix=tombstone_fix([old], [old], start.payload, payload) if is_fixable else None,
            fingerprint="narrowed",
            cause=_cause(old) and f"{_cause(old)} {witness.profile} {witness.feature_set}",
        )


def _left_behind(
    olds: list[Manifest], variants: list[Manifest], start: PreviousRelease[Payload], payload: Payload
) -> tuple[Manifest, Cluster] | None:
    """An old manifest, and a cluster that has it and gets no new one.

    A cluster that lacks a newly required capability has it turned on, and so still gets the object.
    """
    if payload.providers.cluster_has(olds[0].identity):
        return None
    if start.source == "index" and not _likely_shown(olds[0], payload):
        return None  # a variant may be in a file that was not shown
    reached = [m.condition.without_capabilities for m in (*variants, *_taken_with(olds[0], payload))]
    for old in olds:
        if old.condition.without_capabilities in reached and not old.condition.gates_off:
            continue
        witness = updating_cluster(payload, start, old, excluding=reached)
        if witness and surely_updates(witness, start, payload.release):
            return old, witness
    return None


def _advice(old: Manifest, payload: Payload, where: str = "") -> str:
    mistyped = mistyped_in(payload, old.identity)
    if mistyped:
        return f"correct {mistyped.path} if it is meant to ship this object; only if it is not, add a tombstone"
    if old.is_a("ClusterOperator"):
        return "have its operator delete it"
    if old.create_only:
        return "leave it: the CVO never managed it, and a tombstone would delete what an administrator has set"
    if old.is_a(CRD, "Namespace") and not where and is_still_needed(old, payload):
        return "ship it again, as other objects still need it"
    advice = f'ship it{where} with {keys.DELETE}: "true"'
    loss = goes_with(old)
    if loss:
        advice += f"; that also deletes {loss}"
    if loss and not where and payload.component.listed_as:
        return f"if another component has taken it over, list it under `moved` in the config; if not, {advice}"
    return advice


def _cause(old: Manifest) -> str:
    """What needs advice of its own is reported by itself."""
    return "" if old.is_a(CRD, "Namespace", "ClusterOperator") else old.file.component


def _taken_care_of(old: Manifest, payload: Payload) -> bool:
    is_clusters_own = payload.providers.cluster_has(old.identity)
    return is_clusters_own or payload.component.has_moved(old.identity) or bool(_taken_with(old, payload))


def _taken_with(old: Manifest, payload: Payload) -> list[Manifest]:
    """The tombstones of its Namespace and of its CRD."""
    providers = payload.providers
    return providers.tombstones(identify("Namespace", "", old.namespace)) + providers.tombstones(old.identity.api)

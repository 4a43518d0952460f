"""The rule `missing-tombstone`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, keys, rule
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.manifest.manifest import CRD, identify
from payload_lint.model.update.effects import goes_with
from payload_lint.model.update.successions import deployed, surely_updates, updating_cluster
from payload_lint.util.grouping import grouped
from payload_lint_rules.update.tombstones import tombstone_fix

CODES = {
    "dropped": Code("Clusters that update keep the object."),
    "narrowed": Code("It still ships, but no longer to some clusters that have it."),
    "preview-only": Code("Only preview clusters had it, and this may not be a patch update.", "note"),
}


@rule("missing-tombstone", "warning", requires="previous", codes=CODES)
def missing_tombstone(payload: Payload) -> Iterator[Finding]:
    """An object that was dropped, renamed or narrowed to fewer clusters, with no tombstone.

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
            remedy=_advice(variants[0], payload),
            fix=tombstone_fix(variants, orphans, payload),
            cause=_cause(variants[0]),
        )
    yield from _narrowed(payload)


def _narrowed(payload: Payload) -> Iterator[Finding]:
    """A cluster that lacks a newly required capability has it turned on, and so still gets the object."""
    now = grouped(payload.checked, payload.kinds.stored_identity)
    for identity, olds in grouped(deployed(payload), payload.kinds.stored_identity).items():
        variants = now.get(identity, [])
        if (
            not variants
            or any(variant.excluded_by_mistake for variant in variants)
            or _is_clusters_own(olds[0], payload)
        ):
            continue
        covering = [
            *variants,
            *_taken_with(olds[0], payload),
            *(m for m in payload.variants.get(identity, []) if m.indexed),
        ]
        reached = [manifest.condition.without_capabilities for manifest in covering]
        for old in (
            old for old in olds if old.condition.without_capabilities not in reached or old.condition.gates_off
        ):
            if (witness := updating_cluster(payload, old, excluding=reached)) and surely_updates(witness, payload):
                yield Finding(
                    variants[0].metadata["annotations"],
                    f"{identity.qualified} no longer ships to some clusters that have it, and has no tombstone there",
                    code="narrowed",
                    related=[Related(old.metadata["annotations"], "in the previous release")],
                    witness=witness,
                    effect="those clusters will keep it, unmanaged",
                    remedy=_advice(old, payload, " for those clusters"),
                    fingerprint="narrowed",
                    cause=_cause(old) and f"{_cause(old)} {witness.profile} {witness.feature_set}",
                )
                break


def _advice(old: Manifest, payload: Payload, where: str = "") -> str:
    if old.is_a("ClusterOperator"):
        return "have its operator delete it"
    loss = goes_with(old)
    return f'ship it{where} with {keys.DELETE}: "true"' + (f"; that also deletes {loss}" if loss else "")


def _cause(old: Manifest) -> str:
    """What needs advice of its own is reported by itself."""
    return "" if old.is_a(CRD, "Namespace", "ClusterOperator") else old.file.component


def _taken_care_of(old: Manifest, payload: Payload) -> bool:
    return bool(_taken_with(old, payload)) or _is_clusters_own(old, payload) or may_be_unread(payload, old.identity)


def _taken_with(old: Manifest, payload: Payload) -> list[Manifest]:
    """The tombstones of its Namespace and of its CRD."""
    providers = payload.providers
    return providers.tombstones(identify("Namespace", "", old.namespace)) + providers.tombstones(old.identity.api)


def _is_clusters_own(old: Manifest, payload: Payload) -> bool:
    return any(provider.manifest is None for provider in payload.providers.of(old.identity))

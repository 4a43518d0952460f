"""The rule `immutable-field`."""

from collections.abc import Iterator
from typing import Any

from payload_lint import CRD, NO, Code, Field, Finding, Manifest, Payload, Related, evidence_from, quoted, rule
from payload_lint.model.manifest.field import Document
from payload_lint.model.manifest.images import VERSION_PLACEHOLDER, is_substituted
from payload_lint.model.update.immutable import changed_immutable_fields, entries_for
from payload_lint.model.update.results import update_results
from payload_lint.model.update.stored import StoredForm
from payload_lint.model.update.successions import (
    Succession,
    assumption_of_update,
    deleted_first,
    evidence_of_update,
)
from payload_lint.model.workloads.selectors import selects
from payload_lint.read.yaml.documents import KeyPath
from payload_lint_rules.update.remedies import NEW_NAME, unless_it_loses_data

REFUSED = "the API server will refuse the change, and the CVO will retry for ever"
REFUSED_IN_BUNDLE = "the change will be refused, so the update will fail until someone deletes the old object"
STILL_THERE = "the finished Job has not been cleaned up by the time of the update"
CODES = {
    "changed": Code("An immutable field differs.", blocks="updates"),
    "stored-version": Code("A CRD drops the version that its objects are stored in.", blocks="updates"),
    "former-version": Code(
        "A CRD drops a version in which long-lived clusters may have stored objects.",
        "warning",
        assumes="no migration has taken the version out of status.storedVersions",
    ),
    "release-image": Code(
        "The field holds an image or the version, which oc changes in every release.",
        blocks="updates",
        assumes=STILL_THERE,
    ),
}


@rule("immutable-field", "error", codes=CODES, origins=("payload", "index", "bundle"))
def immutable_field(payload: Payload) -> Iterator[Finding]:
    """A change to a field that cannot change.

    The CVO never deletes and recreates. It sends the update, the API server refuses it, and the cluster's update is
    stuck, though fresh installs work. This covers selectors, `roleRef`, a Job's template, a CRD's scope and stored
    versions, a Secret's type, the data of an immutable ConfigMap, and whatever a CRD's rules refuse when they compare
    `self` with `oldSelf`, among others. A change counts only if the CVO's merge passes it on, and if no tombstone
    deletes the object first.

    OLM replaces each object of the old bundle with the new one of the same name, so there every change counts.

    Operands are not checked, since an operator may delete an object and make it again.

    ```diff
     # previous/01_priority.yaml
     apiVersion: scheduling.k8s.io/v1
     kind: PriorityClass
     metadata: {name: lamp-critical}
     value: 1000
     # manifests/01_priority.yaml
     apiVersion: scheduling.k8s.io/v1
     kind: PriorityClass
    -metadata: {name: lamp-critical}
    +metadata: {name: lamp-very-critical}
     value: 2000
    ```
    """
    frozen = set()
    for succession, result in update_results(payload):
        if _was_never_created(succession.old):
            continue
        if result.frozen:
            frozen.add(succession.new)
            path, fault = next(iter(result.frozen.items()))
            at = succession.new.at(*path)
            yield _refused(succession, at, f"changes {str(at) or 'its content'}, which {fault}", "changed", payload)
        elif succession.new.is_a(CRD):
            yield from _dropped_versions(succession, payload)
    for manifest in payload.live:
        is_filled_in = manifest.origin.is_source and not manifest.origin.is_bundle
        if is_filled_in and not manifest.create_only and manifest not in frozen:
            yield from _changed_by_every_release(manifest, payload)


def _refused(succession: Succession, at: Field, change: str, code: str, payload: Payload) -> Finding:
    old, new, witness, start = succession
    effect, remedy = REFUSED, unless_it_loses_data(NEW_NAME, old, "restore the old value")
    if new.origin.is_bundle:
        effect, remedy = REFUSED_IN_BUNDLE, "restore the old value before the bundle is published"
        if not new.is_a(CRD):
            remedy += f", or give the {new.kind} a new name"
    return Finding(
        at,
        f"{new} {change}",
        code=code,
        evidence="guess" if _is_cleaned_up(old) else evidence_of_update(succession, payload.release),
        assumes=STILL_THERE if _is_cleaned_up(old) else assumption_of_update(succession, payload.release),
        related=[Related(old.at(*at.path), "as the previous release has it")],
        witness=witness,
        start=start.name,
        effect=effect,
        remedy=remedy,
    )


def _was_never_created(old: Manifest) -> bool:
    """A bundle may be published with a selector that the server refuses, and the next one may mend it."""
    if not (old.origin.is_bundle and old.is_a("Deployment")):
        return False
    selector = old["spec"]["selector"]
    is_empty = not selector["matchLabels"] and not selector["matchExpressions"]
    return is_empty or selects(selector, old.pod_labels.mapping) is NO


def _is_cleaned_up(manifest: Manifest) -> bool:
    """A Job that the cluster cleans up is created afresh, so its template is refused only for a while."""
    return manifest.is_a("Job") and manifest["spec"]["ttlSecondsAfterFinished"].value is not None


def _dropped_versions(succession: Succession, payload: Payload) -> Iterator[Finding]:
    """A cluster lists every version that was ever the stored one, until someone migrates it and edits the status."""
    at = succession.new["spec"]["versions"]
    kept = {version["name"].text for version in at}
    gone = [version for version in succession.old["spec"]["versions"] if version["name"].text not in kept]
    stored = [version["name"].text for version in gone if version["storage"]]
    remedy = "keep the version, with served: false, until it is out of every cluster's status.storedVersions"
    if stored:
        change = f"drops the version {quoted(stored)}, in which its objects are stored"
        yield _refused(succession, at, change, "stored-version", payload)._replace(remedy=remedy)
    elif gone:
        change = f"drops the version {quoted(v['name'].text for v in gone)}, in which old clusters may have stored it"
        yield _refused(succession, at, change, "former-version", payload)._replace(evidence="guess", remedy=remedy)


def _changed_by_every_release(manifest: Manifest, payload: Payload) -> Iterator[Finding]:
    """Even a patch update changes what oc fills in, so this needs no previous release, and no feature set is safe."""
    at = _filled_in(manifest, payload)
    if at is None or VERSION_PLACEHOLDER in manifest.name:
        return
    witness = payload.solver.find_cluster([manifest.condition], deleted_first(manifest, payload))
    if not witness:
        return
    message = f"{manifest} gets a new image or version in every release, and {at} is immutable"
    remedy = "take it out of the field"
    if manifest.is_a("Job"):
        remedy = "make it create-only, or put the release's version in its name"
    yield Finding(
        at,
        message,
        code="release-image",
        evidence="guess" if _is_cleaned_up(manifest) else evidence_from(manifest),
        witness=witness,
        effect=REFUSED,
        remedy=remedy,
    )


def _filled_in(manifest: Manifest, payload: Payload) -> Field | None:
    """A place where oc writes an image or the version, and where the server would refuse another."""
    images = payload.image_references(in_repo=True)
    form = StoredForm(manifest, payload)
    if not form.crd and not entries_for(manifest, payload.release):
        return None
    for at in manifest.at().strings():
        if is_substituted(at.text, images):
            bodies = (manifest.body, _with_text(manifest.body, at.path, f"{at.text}1"))
            before, after = (Document(manifest.file, 0, form.stored(body)) for body in bodies)
            if any(changed_immutable_fields(manifest, before, after, form.crd, payload.release)):
                return at
    return None


def _with_text(value: Any, path: KeyPath, text: str) -> Any:
    if not path:
        return text
    changed = value.copy()
    changed[path[0]] = _with_text(value[path[0]], path[1:], text)
    return changed

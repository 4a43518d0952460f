"""The rule `immutable-field`."""

from collections.abc import Iterator

from payload_lint import Cluster, Code, Field, Finding, Manifest, Payload, Related, evidence_from, rule
from payload_lint.model.manifest.images import VERSION_PLACEHOLDER
from payload_lint.model.manifest.manifest import CRD
from payload_lint.model.update.outcome import Outcome, outcomes
from payload_lint.model.update.successions import successions, surely_updates
from payload_lint.util.wording import quoted

CODES = {
    "changed": Code("An immutable field differs.", blocks="updates"),
    "stored-version": Code("A CRD drops the version that its objects are stored in.", blocks="updates"),
    "former-version": Code("A CRD drops a version in which long-lived clusters may have stored objects.", "warning"),
    "release-image": Code("A Job holds an image or the version, which oc changes in every release.", blocks="updates"),
}


@rule("immutable-field", "error", requires="previous", codes=CODES)
def immutable_field(payload: Payload) -> Iterator[Finding]:
    """A change to a field that cannot change.

    The CVO never deletes and recreates. It sends the update, the API server refuses it, and the cluster's update is
    stuck, though fresh installs work. This covers selectors, `roleRef`, a Job's template, a CRD's scope and stored
    versions, a Secret's type, the data of an immutable ConfigMap, and a field that a CRD freezes with
    `self == oldSelf`, among others. Only a change that the CVO's merge passes on counts.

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
    for outcome in outcomes(payload):
        for path in outcome.frozen[:1]:
            at = outcome.new.at(*path)
            yield _refused(
                outcome.old, outcome.new, at, f"changes {at}, which is immutable", "changed", outcome.witness, payload
            )
        if outcome.new.is_a(CRD) and not outcome.frozen:
            yield from _dropped_versions(outcome, payload)
    jobs = (job for job in payload.of_kind("Job") if not job.create_only and job.file.in_repo)
    frozen = {outcome.new for outcome in outcomes(payload) if outcome.frozen}
    for old, job, witness in successions(payload, (job for job in jobs if job not in frozen)):
        if (filled := _filled_in(job, payload)) is not None:
            change = "gets a new image or version in every release, and a Job's template is immutable"
            yield _refused(old, job, filled, change, "release-image", witness, payload)._replace(
                remedy="make it create-only, or put the release's version in its name"
            )


def _refused(
    old: Manifest, new: Manifest, at: Field, change: str, code: str, witness: Cluster | None, payload: Payload
) -> Finding:
    """A Job that the cluster cleans up is created afresh, so its template is refused only for a while."""
    passing = old.is_a("Job") and old["spec"]["ttlSecondsAfterFinished"].value is not None
    sure = witness is not None and surely_updates(witness, payload) and not passing
    return Finding(
        at,
        f"{new} {change}",
        code=code,
        evidence=evidence_from(new) if sure else "guess",
        related=[Related(old.at(*at.path), "in the previous release")],
        witness=witness,
        effect="the API server will refuse the change, and the update will never finish",
        remedy="give the object a new name, and the old name a tombstone",
    )


def _dropped_versions(outcome: Outcome, payload: Payload) -> Iterator[Finding]:
    """A cluster lists every version that was ever the stored one, until someone migrates it and edits the status."""
    old, at = outcome.old, outcome.new["spec"]["versions"]
    kept = {version["name"].text for version in at}
    gone = [version for version in old["spec"]["versions"] if version["name"].text not in kept]
    remedy = "keep the version, with served: false, until it is out of every cluster's status.storedVersions"
    if stored := [version["name"].text for version in gone if version["storage"]]:
        change = f"drops the version {quoted(stored)}, in which its objects are stored"
        yield _refused(old, outcome.new, at, change, "stored-version", outcome.witness, payload)._replace(remedy=remedy)
    elif gone:
        change = f"drops the version {quoted(v['name'].text for v in gone)}, in which old clusters may have stored it"
        finding = _refused(old, outcome.new, at, change, "former-version", outcome.witness, payload)
        yield finding._replace(evidence="guess", remedy=remedy)


def _filled_in(job: Manifest, payload: Payload) -> Field | None:
    """A place in a Job's template where oc writes an image or the version."""
    images = payload.image_references(in_repo=True)
    if VERSION_PLACEHOLDER in job.name:
        return None
    settings = (at for container in job.containers for at in container.strings())
    return next((at for at in settings if VERSION_PLACEHOLDER in at.text or (images and images.covers(at.text))), None)

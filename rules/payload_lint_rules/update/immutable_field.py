"""The rule `immutable-field`."""

from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Manifest, Payload, Related, evidence_from, rule
from payload_lint.model.manifest.manifest import CRD, GROUPS
from payload_lint.util.wording import quoted
from payload_lint_rules.update.successions import successions, surely_updates

CODES = {
    "changed": Code("An immutable field differs.", blocks="updates"),
    "stored-version": Code("A CRD drops the version that its objects are stored in.", blocks="updates"),
}


@rule("immutable-field", "error", requires="previous", codes=CODES)
def immutable_field(payload: Payload) -> Iterator[Finding]:
    """A change to a field that cannot change.

    The CVO never deletes and recreates. It sends the update, the API server refuses it, and the cluster's update is
    stuck, though fresh installs work. This covers selectors, `roleRef`, a Job's template, a CRD's scope and stored
    version, a Secret's type, a PriorityClass's value, and the data of an immutable ConfigMap or Secret.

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
    for old, new, witness in successions(payload, (m for m in payload.live if not m.create_only)):
        for at, code, change in _changes(old, new, payload):
            yield Finding(
                at,
                f"{new} {change}",
                code=code,
                evidence=evidence_from(new) if surely_updates(witness, payload) else "guess",
                related=[Related(old.at(*at.path), "in the previous release")],
                witness=witness,
                effect="the API server will refuse the change, and the update will never finish",
                remedy="keep the version until its objects are migrated"
                if code == "stored-version"
                else "give the object a new name, and the old name a tombstone",
            )
            break


def _changes(old: Manifest, new: Manifest, payload: Payload) -> Iterator[tuple[Field, str, str]]:
    if GROUPS.get(new.kind) != new.group:
        return
    fields = [
        (name, entry.get("default"))
        for entry in payload.release.entries("immutable")
        if entry["at"] == new.kind
        for name in entry["names"]
    ]
    if old["immutable"].value is True:
        fields += [
            (name, None)
            for name in ("data", "binaryData")
            if not new[name].mapping.items() <= old[name].mapping.items()
        ]
    for name, default in fields:
        path = name.split(".")
        if _bare(old.at(*path).value or default) != _bare(new.at(*path).value or default):
            yield new.at(*path), "changed", f"changes {name}, which is immutable"
    if new.is_a(CRD):
        kept = {version["name"].text for version in new["spec"]["versions"]}
        if gone := {version["name"].text for version in old["spec"]["versions"] if version["storage"]} - kept:
            yield (
                new["spec"]["versions"],
                "stored-version",
                f"drops the version {quoted(gone)}, in which its objects are stored",
            )


def _bare(value: object) -> object:
    """A value less its empty members, which the server does not tell from absent ones."""
    return {k: _bare(v) for k, v in value.items() if v not in (None, {}, [])} if isinstance(value, dict) else value

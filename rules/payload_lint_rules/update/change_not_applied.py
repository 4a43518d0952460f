"""The rule `change-not-applied`."""

import json
from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint import Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.manifest.manifest import WEBHOOKS
from payload_lint.model.payload import once_per_payload
from payload_lint.model.schema.keywords import describe
from payload_lint.model.update.leftovers import Leftover, leftovers
from payload_lint.model.update.results import update_results
from payload_lint.util.wording import shortened
from payload_lint_rules.update.remedies import NEW_NAME, unless_it_loses_data

CODES = {
    "not-merged": Code("The CVO's merge of a kind that it knows leaves the change out.", rests_on_data=True),
    "not-written": Code(
        "For any other kind, the CVO sees no reason to write, or keeps a dropped key.",
        rests_on_data=True,
        assumes="the CRD fills in no default, which would make the CVO write the whole object",
    ),
}
KEY_NOUNS = {
    "labels": "the label",
    "annotations": "the annotation",
    "template.labels": "the pod label",
    "template.annotations": "the pod annotation",
    "nodeSelector": "the node selector",
    "securityContext": "the securityContext field",
    "tags": "the tag",
}


@rule("change-not-applied", "warning", requires="previous", codes=CODES)
def change_not_applied(payload: Payload) -> Iterator[Finding]:
    """A change that the CVO never makes to an existing object.

    Fresh and updated clusters then differ. For common kinds the CVO merges a fixed list of fields. It removes no
    label, annotation, ConfigMap key, toleration or node selector, puts a new init container last, and never updates
    fields such as `imagePullPolicy` or a startup probe. For other kinds it writes nothing if only the metadata differs
    from what is stored. A label or an annotation that stays, and that nothing reads, is a note.

    Operands are not checked, since an operator merges changes in its own way.

    ```diff
     # previous/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       labels: {openshift.io/run-level: "1"}
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
    +  labels: {openshift.io/run-level: ""}
    ```
    """
    reported = set()
    for succession, result in update_results(payload):
        if succession.old.origin.is_index or result.frozen or result.refused:
            continue
        new, typed = result.new, result.plan is not None
        for left in leftovers(result, payload.release):
            fingerprint = _fingerprint(left)
            if (new, fingerprint) in reported:
                continue
            reported.add((new, fingerprint))
            subject = left.field if left.sort == "field" else fingerprint  # whichever container it is in
            yield Finding(
                left.new_manifest,
                f"{new} {_in_words(left)}, but not on clusters that update",
                code="not-merged" if typed else "not-written",
                severity="note" if typed and _has_no_effect(left, payload) else None,
                evidence="files" if typed or result.form.schema else "guess",
                related=[Related(left.old_manifest, "as the previous release has it")],
                start=succession.start.name,
                effect="updated clusters will keep the old state, and fresh ones will get the new",
                remedy=_remedy(left, new),
                fingerprint=fingerprint,
                cause=f"{new.file.component} {subject}",
            )


def _remedy(left: Leftover, manifest: Manifest) -> str:
    replace = unless_it_loses_data(NEW_NAME, manifest, "have the operator make the change")
    if left.sort == "alias":
        return "set serviceAccountName, which the CVO does update"
    if left.sort in ("field", "key") and left.is_dropped and left.new_manifest.value is None:
        return f"set a harmless value instead of removing it, or {replace}"
    return replace


def _has_no_effect(left: Leftover, payload: Payload) -> bool:
    """Whether it is a label or an annotation that neither the platform nor a selector of the payload reads."""
    if left.sort != "key" or not left.field.endswith(("labels", "annotations")):
        return False
    key = str(left.item)
    if any(fnmatchcase(key, pattern) for pattern in payload.release.names("update/read_keys")):
        return False
    return left.field.endswith("annotations") or key not in _selected_keys(payload)


@once_per_payload
def _selected_keys(payload: Payload) -> set[object]:
    selecting = payload.of_kind(
        "Service", "ServiceMonitor", "PodMonitor", "NetworkPolicy", "PodDisruptionBudget", *WEBHOOKS
    )
    fields = (at for manifest in selecting for at in manifest.at().strings() if "elector" in str(at))
    return {word for at in fields for word in (at.path[-1], at.text)}


def _fingerprint(left: Leftover) -> str:
    if isinstance(left.item, dict | list):
        return left.field
    if left.sort == "item":
        return f"{left.field} {shortened(json.dumps(left.item, ensure_ascii=False), 60)}"
    return f"{left.field} {left.item}".strip()


def _in_words(left: Leftover) -> str:
    verb = "drops" if left.is_dropped else "changes"
    if left.sort in ("field", "key") and left.old_manifest.value is None and left.new_manifest.value is not None:
        verb = "adds"
    if left.sort == "alias":
        return "changes its account through serviceAccount"
    if left.sort == "order":
        return "changes the order of its init containers"
    if left.sort == "item":
        return f"drops {describe(left.item)} from {left.field}"
    if left.field == "tolerations":
        return f'drops or edits its toleration of "{left.item or "every taint"}"'
    if left.sort == "key":
        # The CVO's merge has no way to set a container's group, so there dropping it is not what fails.
        if (left.field, left.item) == ("securityContext", "runAsGroup"):
            verb = "changes"
        return f'{verb} {KEY_NOUNS.get(left.field, "the key")} "{left.item}"'
    if left.item:
        return f'{verb} {left.field} of "{left.item}"'
    return f"{verb} {left.field}"

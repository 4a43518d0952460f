"""The rule `change-not-applied`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, Related, rule
from payload_lint.model.update.leftovers import leftovers
from payload_lint.model.update.outcome import outcomes

CODES = {
    "not-merged": Code("The CVO's merge of a kind that it knows leaves the change out."),
    "not-written": Code("For any other kind, the CVO sees no reason to write, or keeps a dropped key."),
}


@rule("change-not-applied", "warning", requires="previous", codes=CODES)
def change_not_applied(payload: Payload) -> Iterator[Finding]:
    """A change that the CVO never makes to an existing object.

    Fresh and updated clusters then differ. For common kinds the CVO merges a fixed list of fields. It removes no
    label, annotation, ConfigMap key, toleration or node selector, puts a new init container last, and never updates
    fields such as `imagePullPolicy` or a startup probe. For other kinds it writes nothing if only the metadata differs
    from what is stored.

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
    for outcome in (outcome for outcome in outcomes(payload) if not outcome.frozen and not outcome.refused):
        new, typed = outcome.new, outcome.plan is not None
        for was, now, change in leftovers(outcome, payload.release):
            if (new, change) not in reported:
                reported.add((new, change))
                yield Finding(
                    now,
                    f"{new} {change}, but not on clusters that update",
                    code="not-merged" if typed else "not-written",
                    evidence="files" if typed or outcome.form.schema else "guess",
                    related=[Related(was, "in the previous release")],
                    effect="updated clusters will keep the old state, and fresh ones will get the new",
                    remedy="set a harmless value in place of removing it, or replace the object under a new name",
                    fingerprint=change,
                    cause=f"{new.file.component} " + change.partition(' of "')[0],
                )

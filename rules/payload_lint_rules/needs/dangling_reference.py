"""The rule `dangling-reference`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.guesses import may_be_embedded, refused_somewhere, unexplained_needs
from payload_lint.model.manifest.manifest import BINDINGS, WORKLOADS
from payload_lint.model.workloads.chain import breaks
from payload_lint.model.workloads.operators import statuses
from payload_lint.util.grouping import grouped
from payload_lint_rules.needs.binding_checks import missing_subjects, narrow_bindings, users_of_bindings
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "absent": Code("No manifest provides the object."),
    "deleted": Code("An operator refers to an object that has a tombstone.", "error", "both"),
    "left-out": Code("Some clusters get the reference, and not the object.", "error", "both"),
    "key": Code("The ConfigMap or Secret lacks the key.", "error", "both"),
    "subject": Code("A binding's ServiceAccount, or its namespace, does not exist."),
    "narrow-binding": Code("Some clusters get a workload or monitor, and not the binding that it relies on."),
}


@rule("dangling-reference", "warning", codes=CODES)
def dangling_reference(payload: Payload) -> Iterator[Finding]:
    """A reference to something that some cluster lacks.

    The object is stored, but its pods do not start or have no rights. This covers a pod's ServiceAccount,
    PriorityClass, ConfigMaps, Secrets and their keys; a binding's role and subjects; a webhook's Service; and
    bindings that fewer clusters get than get the workload or ServiceMonitor that they serve. An operator may create
    the missing object at run time, which files cannot show. It is an error where the files prove that the operator of
    a ClusterOperator gets no pods, as when its account ships only to other clusters.

    ```diff
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: default}
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
    -      serviceAccountName: lamp-opertor
    +      serviceAccountName: lamp-operator
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    yield from _missing_objects(payload)
    # delete-order reports a tombstone that any other workload still needs.
    found = (one for one in breaks(payload, "references") if one.code != "deleted" or one.workload in statuses(payload))
    yield from findings_for(found, payload)
    yield from missing_subjects(payload)
    yield from narrow_bindings(payload)


def _missing_objects(payload: Payload) -> Iterator[Finding]:
    refused = refused_somewhere(payload)
    unmet_needs = [
        unmet
        for unmet in unexplained_needs(payload)
        if not (unmet.need.hard or unmet.future_hosted or unmet.need.manifest.is_a(*WORKLOADS))
    ]
    for (manifest, target), (unmet, *_) in grouped(
        unmet_needs, lambda unmet: (unmet.need.manifest, unmet.need.target)
    ).items():
        finding = Finding(
            unmet.need.at, f"{manifest} refers to {target}", effect=_effect(manifest), fingerprint=target.name
        )
        finding = finding._replace(cause=target.qualified)
        if unmet.nearest is None and may_be_embedded(payload, target):
            continue
        if unmet.nearest is None:
            users = [user for user, bindings in users_of_bindings(payload) if manifest in bindings]
            finding = finding._replace(related=[Related(user.title, f"{user} relies on it") for user in users])
            message = f"{finding.message}, which no manifest provides{payload.providers.hint(target)}"
            yield finding._replace(
                code="absent", evidence="guess", message=message, remedy="correct the name, or ship the object"
            )
        elif manifest not in refused:  # else the same wrong annotation is already reported
            yield finding._replace(
                severity="warning",
                code="left-out",
                message=f"{finding.message}, which some clusters that get it lack",
                related=[Related(unmet.nearest.manifest.title, "is left out there")] if unmet.nearest.manifest else [],
                witness=unmet.witness,
                remedy="give both the same annotations",
            )


def _effect(manifest: Manifest) -> str:
    if manifest.is_a(*BINDINGS):
        return "the binding will grant nothing"
    return "it will not work"

"""The rule `reconcile-fight`."""

import json
from collections.abc import Iterator

from payload_lint import (
    CRD,
    WEBHOOKS,
    Code,
    Field,
    Finding,
    Fix,
    Manifest,
    Payload,
    Remove,
    SetValue,
    keys,
    listed,
    rule,
)
from payload_lint.model.staleness import KEEP_IF_NEW
from payload_lint.model.update.rewrites import Difference, rewritten
from payload_lint.util.wording import shortened

FOR_EVER = "the CVO will rewrite the object on every pass, for ever"
CODES = {
    "other-controller": Code("Another controller fills in a field that the CVO wipes.", rests_on_data=True),
    "not-stored": Code(
        "The server does not store a value as it is written.", "note", rests_on_data=True, remedy_if_new=KEEP_IF_NEW
    ),
    "default": Code("The manifest leaves out a field that the server fills in.", "note", rests_on_data=True),
    "overwritten": Code("Two ports have no name, and the merge overwrites the second with the first."),
}


@rule("reconcile-fight", "warning", codes=CODES)
def reconcile_fight(payload: Payload) -> Iterator[Finding]:
    """An object that never matches its manifest, so that the CVO rewrites it on every pass.

    Another controller may fill in a field that the CVO then wipes, such as a CA bundle. Or the manifest leaves out a
    default, or spells out an empty value that the server does not store. Each write undoes what others have added to
    the object's labels and annotations, and fills the audit log. Where no value changes, that is only a note.

    Fix safety: safe. It writes out a default, or removes an empty value, and the stored object stays the same.

    Operands are not checked, since an operator merges changes in its own way.

    ```diff
     # manifests/01_priority.yaml
     apiVersion: scheduling.k8s.io/v1
     kind: PriorityClass
     metadata: {name: lamp-critical}
     value: 1000
     preemptionPolicy: PreemptLowerPriority
    -globalDefault: false
    ```
    """
    for manifest in (manifest for manifest in payload.live if not manifest.create_only):
        for at, rival in _contested(manifest, payload):
            message = f"the CVO and {rival} undo each other's changes to {manifest}"
            yield Finding(
                at,
                message,
                code="other-controller",
                effect=FOR_EVER,
                remedy="leave the field out, or make the object create-only",
            )
    # A field that the server drops or refuses is reported as that.
    faulty = {(v.manifest, v.at.path[:end]) for v in payload.violations for end in range(1, len(v.at.path) + 1)}
    for later_pass, reasons in rewritten(payload).items():
        manifest, crd = later_pass.new, later_pass.form.crd
        differences = [one for one in reasons if (manifest, one.at.path) not in faulty]
        if not later_pass.refused and not any(_contested(manifest, payload)):
            for finding in _unsettled(manifest, differences):
                if crd and crd.origin.is_index:
                    finding = finding._replace(evidence="index")
                yield finding


def _unsettled(manifest: Manifest, differences: list[Difference]) -> Iterator[Finding]:
    component = manifest.file.component
    if "stringData" in manifest.body:  # the server moves it into the data, which is one fault and not two
        differences = [one for one in differences if one.at.path[-1] != "data"]
    for how, at, _ in differences:
        if how == "unstored":
            yield Finding(
                at,
                f"{manifest} sets {at}, which the server does not store as written",
                code="not-stored",
                effect=FOR_EVER,
                remedy="write it as data" if at.value else "remove the field",
                fix=_removing(at),
                cause=f"{component} {bool(at.value)}",
            )
        elif how == "overwritten":
            yield Finding(
                at,
                f"{manifest} has several ports with no name in one container",
                code="overwritten",
                effect="the CVO pairs ports by name, and will overwrite this one with the first",
                remedy="name the ports",
            )
    omitted = [one for one in differences if one.how == "omitted"]
    if omitted:
        names = dict.fromkeys(str(one.at.path[-1]) for one in omitted)
        settings = dict.fromkeys(f"{one.at.path[-1]}: {shortened(json.dumps(one.value), 40)}" for one in omitted)
        yield Finding(
            omitted[0].at,
            f"{manifest} leaves out {listed(names, most=4)}, which the server fills in",
            code="default",
            effect=FOR_EVER,
            remedy=f"write out {listed(settings, most=4)}",
            fix=_writing_out(omitted),
            fingerprint="default",
            cause=component,
        )


def _removing(at: Field) -> Fix | None:
    """A parent that is left empty would go too, and an empty selector is not the same as none."""
    is_kept = any(other for _, other in at.parent.items())
    return Fix([Remove(at)]) if is_kept and not at else None


def _writing_out(omitted: list[Difference]) -> Fix | None:
    edits = [SetValue(one.at, one.value) for one in omitted if isinstance(one.value, str | int)]
    return Fix(edits) if len(edits) == len(omitted) else None


def _contested(manifest: Manifest, payload: Payload) -> Iterator[tuple[Field, str]]:
    release = payload.release
    injected = next((key for key in keys.INJECT_SERVICE_CA if manifest.annotations.get(key) == "true"), None)
    if manifest.is_a("ConfigMap"):
        if injected and manifest["data"]:
            yield manifest["data"], "the service CA"
        elif manifest.labels.get(keys.INJECT_TRUSTED_CA) == "true" and "ca-bundle.crt" in manifest["data"]:
            yield manifest["data"]["ca-bundle.crt"], "the network operator"
    elif injected and (
        manifest.is_a(*WEBHOOKS, "APIService") or (manifest.is_a(CRD) and manifest["spec"]["conversion"]["webhook"])
    ):
        if not (payload.kinds.is_typed(manifest) and release.has("injected-ca-bundle-kept")):
            yield manifest.annotation(injected), "the service CA"
    elif manifest.is_a("ClusterRole") and manifest["aggregationRule"] and not release.has("aggregated-rules-kept"):
        yield manifest["aggregationRule"], "the aggregation controller"

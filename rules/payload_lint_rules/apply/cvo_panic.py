"""The rule `cvo-panic`."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Code, Finding, Fix, Manifest, Payload, SetValue, rule
from payload_lint_rules.apply.violations import wrong_value

CODES = {
    "wrong-type": Code(
        "A value has a type that Go cannot decode.", blocks="both", remedy="give the field a value of that type"
    ),
    "projected-volume": Code("A projected volume has no `defaultMode`.", blocks="both"),
    "job-selector": Code("A Job or CronJob has a `selector`.", blocks="both"),
}
LATER = "the CVO will panic as soon as the object exists"


@rule("cvo-panic", "error", codes=CODES)
def cvo_panic(payload: Payload) -> Iterator[Finding]:
    """A manifest that crashes the CVO.

    The CVO decodes common kinds into Go types, tombstones included, and panics on a value of the wrong type: a number
    in a ConfigMap, an unquoted label, a quantity like `50MB`. It also panics when it reconciles a projected volume
    with no `defaultMode`, or a Job with a `selector`.

    Operands are not checked, since the CVO never reads them.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-settings, namespace: default}
     data:
    -  watts: 40
    +  watts: "40"
    ```

    Fix safety: safe. It quotes a value, or writes out the default mode.
    """
    for violation in payload.violations:
        if violation.kind == "type" and payload.kinds.is_typed(violation.manifest):
            yield wrong_value(violation)._replace(code="wrong-type", effect="the CVO will panic on reaching it")
    for workload in filter(payload.kinds.is_typed, payload.of_kind(*WORKLOADS)):
        if not workload.create_only:
            yield from _projected_volumes(workload)
        job = workload.template.parent
        if workload.is_a("Job", "CronJob") and job["selector"].value is not None:
            effect = LATER
            if not job["manualSelector"]:
                effect += "; until then, the API server will refuse it"
            message = f"{workload} sets a selector"
            yield Finding(job["selector"], message, code="job-selector", effect=effect, remedy="remove spec.selector")


def _projected_volumes(workload: Manifest) -> Iterator[Finding]:
    for projected in (volume["projected"] for volume in workload.pod["volumes"]):
        only_tokens = all("serviceAccountToken" in source for source in projected["sources"])
        if projected["defaultMode"].value is None and not only_tokens:
            yield Finding(
                projected,
                f"a projected volume of {workload} has no defaultMode",
                code="projected-volume",
                effect=LATER,
                remedy="add defaultMode: 420",
                fix=Fix([SetValue(projected["defaultMode"], 420)]),
            )

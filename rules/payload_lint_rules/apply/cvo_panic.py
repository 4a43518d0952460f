"""The rule `cvo-panic`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Payload, SetValue, rule
from payload_lint.model.manifest.manifest import WORKLOADS
from payload_lint_rules.apply.violations import wrong_value

CODES = {
    "wrong-type": Code("A value has a type that Go cannot decode.", blocks="both"),
    "projected-volume": Code("A projected volume has no `defaultMode`.", blocks="both"),
    "job-selector": Code("A Job or CronJob has a `selector`.", blocks="both"),
}


@rule("cvo-panic", "error", codes=CODES)
def cvo_panic(payload: Payload) -> Iterator[Finding]:
    """A manifest that crashes the CVO.

    The CVO decodes common kinds into Go types, tombstones included, and panics on a value of the wrong type: a number
    in a ConfigMap, an unquoted label, a quantity like `50MB`. It also panics when it reconciles a projected volume
    with no `defaultMode`, or a Job with a `selector`.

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
    later = "the CVO will panic as soon as the object exists"
    for workload in filter(payload.kinds.is_typed, payload.of_kind(*WORKLOADS)):
        for volume in () if workload.create_only else workload.pod["volumes"]:
            projected = volume["projected"]
            if projected["defaultMode"].value is None and any(
                "serviceAccountToken" not in s for s in projected["sources"]
            ):
                yield Finding(
                    projected,
                    f"a projected volume of {workload} has no defaultMode",
                    code="projected-volume",
                    effect=later,
                    remedy="add defaultMode: 420",
                    fix=Fix([SetValue(projected["defaultMode"], 420)]),
                )
        job = workload.template.parent
        if workload.is_a("Job", "CronJob") and job["selector"].value is not None:
            effect = later if job["manualSelector"] else f"{later}; until then, the API server will refuse it"
            yield Finding(
                job["selector"], f"{workload} sets a selector", code="job-selector", effect=effect, remedy="remove it"
            )

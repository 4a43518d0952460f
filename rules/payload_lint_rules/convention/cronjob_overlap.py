"""The rule `cronjob-overlap`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule

CODES = {
    "unbounded": Code("Its Jobs may overlap, and have no deadline."),
}


@rule("cronjob-overlap", "note", default=False, codes=CODES, origins=("payload", "operand"))
def cronjob_overlap(payload: Payload) -> Iterator[Finding]:
    """A CronJob whose Jobs can pile up.

    While a Job cannot be scheduled or hangs, each tick adds another, until the cluster runs out of pods.

    ```diff
     # manifests/07_cronjob.yaml
     apiVersion: batch/v1
     kind: CronJob
     metadata: {name: lamp-dusting, namespace: default}
     spec:
       schedule: "*/15 * * * *"
    +  concurrencyPolicy: Forbid
    ```
    """
    for job in payload.of_kind("CronJob"):
        at = job["spec"]["concurrencyPolicy"]
        if at.text in ("", "Allow") and not job.template.parent["activeDeadlineSeconds"]:
            yield Finding(
                at,
                f"{job} starts a Job even if the last one has not ended",
                effect="Jobs that cannot run will pile up",
                remedy="set concurrencyPolicy to Forbid or Replace",
            )

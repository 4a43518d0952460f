name: cronjob-overlap
level: note
default: false
documentation: |
  A CronJob whose Jobs can pile up.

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
code: unbounded
summary: Its Jobs may overlap, and have no deadline.
kinds: [CronJob]
require: >-
  !(self.?spec.?concurrencyPolicy.orValue("") in ["", "Allow"])
  || self.?spec.?jobTemplate.?spec.?activeDeadlineSeconds.orValue(0) != 0
at: spec.concurrencyPolicy
message: "{{ title }} starts a Job even if the last one has not ended"
effect: Jobs that cannot run will pile up
remedy: set concurrencyPolicy to Forbid or Replace

apiVersion: batch/v1
kind: CronJob
metadata:
  name: lamp-dusting
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid

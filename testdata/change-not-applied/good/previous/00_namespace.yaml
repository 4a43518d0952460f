apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  labels: {openshift.io/run-level: "1"}
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

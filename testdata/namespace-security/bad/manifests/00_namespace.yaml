apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  labels:
    openshift.io/run-level: "1"
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  labels:
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

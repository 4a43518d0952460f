apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  labels: {openshift.io/run-level: "0", pod-security.kubernetes.io/enforce: baseline}
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

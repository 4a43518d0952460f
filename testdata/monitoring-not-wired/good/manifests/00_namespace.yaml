apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  labels: {openshift.io/cluster-monitoring: "true"}
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

apiVersion: operator.openshift.io/v1
kind: ServiceCA
metadata:
  name: cluster
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec: {managementState: Managed}

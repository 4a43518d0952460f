apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp-state
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
data: {phase: new}

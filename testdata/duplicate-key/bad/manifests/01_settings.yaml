apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp-settings
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
data:
  colour: amber
data:
  brightness: low

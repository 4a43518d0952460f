apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp-config
  namespace: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
data:
  colour: amber

apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp-images
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
data:
  agent: example.com/lamp

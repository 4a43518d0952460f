apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp-settings
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    release.openshift.io/delete: "true"

apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp-trust
  namespace: default
  labels:
    config.openshift.io/inject-trusted-cabundle: "true"
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

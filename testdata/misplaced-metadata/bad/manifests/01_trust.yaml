apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp-trust
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    config.openshift.io/inject-trusted-cabundle: "true"

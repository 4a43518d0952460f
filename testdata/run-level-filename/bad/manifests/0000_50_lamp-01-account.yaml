apiVersion: v1
kind: ServiceAccount
metadata:
  name: lamp-operator
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

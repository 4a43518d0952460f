apiVersion: v1
kind: ServiceAccount
metadata:
  name: lamp-old
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    release.openshift.io/delete: "true"

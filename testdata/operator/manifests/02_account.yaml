apiVersion: v1
kind: ServiceAccount
metadata:
  name: lamp-operator
  namespace: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

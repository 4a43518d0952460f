apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp-console-dashboard
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    capability.openshift.io/name: Console

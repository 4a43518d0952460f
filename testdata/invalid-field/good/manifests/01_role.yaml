apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lamp-reader
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
rules:
- resources: [pods]
  apiGroups: [""]
  verbs: [get]

apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lamp-reader
rules:
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]

apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lamp-reader
rules:
- apiGroups: [""]
  resources: [pods/logs]
  verbs: [get]

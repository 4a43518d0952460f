apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
rules:
- apiGroups: [apps]
  resources: [deployments]
  verbs: ["*"]

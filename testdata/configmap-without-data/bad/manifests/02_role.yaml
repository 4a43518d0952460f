apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lamp-operator
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
rules:
- {apiGroups: [""], resources: [configmaps], resourceNames: [lamp-state], verbs: [get]}

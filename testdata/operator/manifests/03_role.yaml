apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lamp-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
rules:
- apiGroups: [config.openshift.io]
  resources: [clusteroperators, clusteroperators/status]
  verbs: [get, list, watch, create, update]
- apiGroups: [lamp.example.com]
  resources: [lamps]
  verbs: [get, list, watch]

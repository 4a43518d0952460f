apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
rules:
- apiGroups: [config.openshift.io]
  resources: [clusteroperators]
  verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
roleRef: {kind: ClusterRole, name: lamp}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]

apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lamp-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lamp-operator
subjects:
- {kind: ServiceAccount, namespace: openshift-lamp, name: lamp-operator}

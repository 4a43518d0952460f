apiVersion: apps/v1
kind: Deployment
metadata:
  name: lamp-operator
  namespace: openshift-lamp
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
spec:
  template:
    spec: {serviceAccountName: lamp-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: lamp-operator, namespace: openshift-lamp}
roleRef: {kind: Role, name: lamp-operator}
subjects: [{kind: ServiceAccount, name: lamp-operator}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: lamp-operator, namespace: openshift-lamp}
rules:
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [create]}

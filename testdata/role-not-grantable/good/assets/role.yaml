apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: bulb, namespace: openshift-lamp}
rules:
- {apiGroups: [""], resources: [secrets], verbs: [get]}

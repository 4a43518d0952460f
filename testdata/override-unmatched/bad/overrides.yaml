- group: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  namespace: ""
  name: lamp-reader
  unmanaged: true

- group: rbac.authorization.k8s.io
  kind: ClusterRole
  namespace: ""
  name: lamp-reader
  unmanaged: true

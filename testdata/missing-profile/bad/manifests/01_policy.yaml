apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: lamp-metrics
  namespace: default
  annotations:
    include.release.openshift.io/single-node-developer: "true"
spec:
  podSelector: {}

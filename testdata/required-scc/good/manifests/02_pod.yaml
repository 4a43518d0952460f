apiVersion: v1
kind: Pod
metadata:
  name: lamp
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    openshift.io/required-scc: restricted-v2
spec:
  containers: [{name: operator, image: example.com/lamp}]

apiVersion: v1
kind: Pod
metadata:
  name: lamp
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  nodeSelector: {beta.kubernetes.io/os: linux}
  containers:
  - name: operator
    image: example.com/lamp

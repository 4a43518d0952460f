apiVersion: v1
kind: Pod
metadata:
  name: lamp
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  containers:
  - {name: kube-rbac-proxy, image: example.com/proxy}
  - {name: operator, image: example.com/lamp}

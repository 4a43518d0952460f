apiVersion: v1
kind: Pod
metadata:
  name: lamp
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  hostNetwork: true
  containers:
  - name: operator
    image: example.com/lamp
    args: [--listen=0.0.0.0:9104]
    ports: [{name: metrics, containerPort: 9104}]

apiVersion: v1
kind: Pod
metadata:
  name: lamp
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
spec:
  containers: [{name: operator, image: example.com/lamp}]

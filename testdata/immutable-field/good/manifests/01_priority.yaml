apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: lamp-very-critical
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
value: 2000

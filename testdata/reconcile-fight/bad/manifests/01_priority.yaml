apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: lamp-critical
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
value: 1000
globalDefault: false
preemptionPolicy: PreemptLowerPriority

apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: lamp
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  selector: {matchLabels: {app: lamp}}
  maxUnavailable: 1

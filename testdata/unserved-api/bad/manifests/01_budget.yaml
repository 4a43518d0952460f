apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: lamp
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec: {maxUnavailable: 1}

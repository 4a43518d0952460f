apiVersion: apps/v1
kind: Deployment
metadata:
  name: lamp-operator
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  replicas: 1
  selector: {matchLabels: {app: lamp}}
  template:
    metadata: {labels: {app: lamp}}
    spec:
      containers: [{name: operator, image: example.com/lamp}]

apiVersion: apps/v1
kind: Deployment
metadata:
  name: lamp-operator
  namespace: default
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
spec:
  template:
    spec:
      containers: [{name: operator, image: example.com/lamp, args: [--dim]}]

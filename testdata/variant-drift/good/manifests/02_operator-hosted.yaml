apiVersion: apps/v1
kind: Deployment
metadata:
  name: lamp-operator
  namespace: default
  annotations: {include.release.openshift.io/ibm-cloud-managed: "true"}
spec:
  template:
    spec:
      containers: [{name: operator, image: example.com/lamp, args: [--dim]}]

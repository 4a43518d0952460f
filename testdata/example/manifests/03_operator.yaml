apiVersion: apps/v1
kind: Deployment
metadata:
  name: lamp-operator
  namespace: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    capability.openshift.io/name: Console
spec:
  selector:
    matchLabels:
      app: lamp-operator
  template:
    metadata:
      labels:
        app: lamp-operator
    spec:
      serviceAccountName: lamp-operator
      containers:
      - name: operator
        image: example.com/lamp-operator:latest
        resources:
          requests:
            cpu: 10m
            memory: 50MB

apiVersion: apps/v1
kind: Deployment
metadata:
  name: lamp-operator
  namespace: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  selector:
    matchLabels: {app: lamp-operator}
  template:
    metadata:
      labels: {app: lamp-operator}
    spec:
      serviceAccountName: lamp-operator
      containers:
      - name: operator
        image: example.com/lamp-operator:latest
        args: [start]
        env:
        - {name: RELEASE_VERSION, value: 0.0.1-snapshot}
        envFrom:
        - configMapRef: {name: lamp-config}

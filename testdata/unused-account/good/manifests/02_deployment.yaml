apiVersion: apps/v1
kind: Deployment
metadata: {name: lamp, namespace: openshift-lamp}
spec:
  selector: {matchLabels: {app: lamp}}
  template:
    metadata: {labels: {app: lamp}}
    spec:
      serviceAccountName: lamp
      containers: [{name: lamp, image: example.com/lamp}]

apiVersion: v1
kind: Pod
metadata:
  name: lamp
  namespace: default
spec:
  containers:
  - name: lamp
    image: example.com/lamp
    command: [lamp start]

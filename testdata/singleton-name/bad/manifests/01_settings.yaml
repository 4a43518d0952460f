apiVersion: operator.openshift.io/v1
kind: Storage
metadata:
  name: default

apiVersion: v1
kind: Service
metadata:
  name: lamp-metrics
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  selector: {app: lamp-operators}
  ports: [{name: https, port: 8443}]

apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: lamp
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  selector: {matchLabels: {app: lamp}}
  endpoints:
  - port: https
    scheme: https

apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: lamp
  namespace: openshift-monitoring
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  groups:
  - name: lamp
    rules:
    - alert: LampFlickers
      expr: rate(lamp_restarts_total[5m]} > 0

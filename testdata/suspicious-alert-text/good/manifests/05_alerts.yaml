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
    - alert: LampDark
      expr: max by (room) (lamp_lit) == 0
      annotations: {summary: "It is dark in {{ $labels.room }}."}

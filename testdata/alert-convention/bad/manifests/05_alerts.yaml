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
      expr: max by (namespace) (lamp_lit) == 0
      labels: {severity: warning}
      annotations: {message: The lamp is dark.}

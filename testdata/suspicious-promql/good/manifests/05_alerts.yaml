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
      expr: lamp_state{state=~"off|broken"} == 1

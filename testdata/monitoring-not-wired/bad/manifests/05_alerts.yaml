apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: lamp
  namespace: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  groups: [{name: lamp, rules: [{alert: LampDark, expr: lamp_lit == 0}]}]

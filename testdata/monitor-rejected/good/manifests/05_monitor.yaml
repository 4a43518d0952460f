apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: lamp
  namespace: openshift-monitoring
spec:
  selector: {}
  endpoints:
  - interval: 30s
    scrapeTimeout: 10s

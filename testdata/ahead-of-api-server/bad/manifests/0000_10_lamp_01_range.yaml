apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

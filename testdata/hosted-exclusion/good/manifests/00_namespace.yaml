apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    exclude.release.openshift.io/internal-openshift-hosted: "true"

apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
    exclude.release.openshift.io/internal-openshift-hosted: "true"

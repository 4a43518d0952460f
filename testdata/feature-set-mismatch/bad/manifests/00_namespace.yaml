apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    release.openshift.io/feature-set: TechPreviewNoUpgrade

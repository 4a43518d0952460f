apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  annotations: {include.release.openshift.io/ibm-cloud-managed: "true"}

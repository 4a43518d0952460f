apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
status:
  versions: [{name: operator, version: 4.20.0}]
  relatedObjects: [{group: "", resource: namespaces, name: openshift-lamp}]

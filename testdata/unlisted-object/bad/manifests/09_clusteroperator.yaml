apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
status:
  relatedObjects:
  - {group: "", resource: namespaces, name: openshift-lamp}

apiVersion: lamp.example.com/v1
kind: Lamp
metadata:
  name: desk
  namespace: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
---
apiVersion: lamp.example.com/v1
kind: Lamp
metadata:
  name: floor
  namespace: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
---
apiVersion: lamp.example.com/v1
kind: Lamp
metadata:
  name: wall
  namespace: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"

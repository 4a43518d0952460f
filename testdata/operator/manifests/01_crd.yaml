apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lamps.lamp.example.com
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  group: lamp.example.com
  scope: Cluster
  names: {kind: Lamp, plural: lamps}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          watts: {type: integer}

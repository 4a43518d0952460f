apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lamps.lamp.example.com
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        required: [color]
        properties: {color: {type: string}}

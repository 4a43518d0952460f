apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lamps.lamp.example.com}
spec:
  group: lamp.example.com
  names: {kind: Lamp, plural: lamps}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          shades:
            type: array
            maxItems: 100
            items: {type: string, maxLength: 20}
            x-kubernetes-validations:
            - rule: self.all(a, self.exists_one(b, a == b))

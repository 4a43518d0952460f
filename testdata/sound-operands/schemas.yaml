apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lamps.lamp.example.com}
spec:
  group: lamp.example.com
  scope: Cluster
  names: {kind: Lamp, plural: lamps}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://example.com"}}
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns: [{name: Hue, type: string, jsonPath: .spec.hue}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [hue]
            minProperties: 3
            oneOf: [{required: [watts]}, {required: [lumens]}]
            not: {properties: {hue: {enum: [black]}}, required: [hue]}
            x-kubernetes-validations: [{rule: "self.hue != 'black'"}]
            properties:
              hue: {type: string, enum: [red, blue], default: red}
              watts: {type: integer, minimum: 1}
              lumens: {type: integer}
              shades:
                type: array
                minItems: 2
                maxItems: 2
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  x-kubernetes-validations: [{rule: "self.name.matches('^[a-z]+$')"}]
                  properties: {name: {type: string, maxLength: 9, pattern: "^[a-z]+$"}}
---
apiVersion: lamp.example.com/v1
kind: Lamp
metadata: {name: desk}
spec: {hue: blue, watts: 40, shades: [{name: silk}, {name: paper}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: lamps}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [lamp.example.com], apiVersions: [v1], resources: [lamps], operations: [CREATE], scope: Cluster}
  variables: [{name: bright, expression: "object.spec.watts > 40"}]
  validations: [{expression: "!variables.bright"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: lamps}
spec: {policyName: lamps, validationActions: [Deny], paramRef: {name: a, parameterNotFoundAction: Deny}}
---
apiVersion: v1
kind: Secret
metadata: {name: pull, namespace: lamp}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: "{}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: lamp}
data: {a.json: '[1, 2, 3]', a.yaml: 'a: [1, 2, 3, 4, 5]'}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: lamps}
rules:
- {nonResourceURLs: [/metrics], verbs: [get]}
- {apiGroups: ["", apps], resources: [pods, deployments], verbs: [get]}

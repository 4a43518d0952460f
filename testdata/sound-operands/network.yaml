apiVersion: apps/v1
kind: Deployment
metadata: {name: bulb, namespace: lamp}
spec:
  template:
    metadata:
      labels: {app: bulb}
    spec:
      serviceAccountName: bulb
      containers: [{name: bulb, image: a, ports: [{name: web, containerPort: 8443}]}]
---
apiVersion: v1
kind: Pod
metadata: {name: quiet, namespace: lamp}
spec: {serviceAccountName: bulb, automountServiceAccountToken: false, containers: [{name: a, image: a}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: bulb, namespace: lamp}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: bulbs, namespace: lamp}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: bulb, namespace: lamp}
roleRef: {kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: bulb}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: deny, namespace: lamp}
spec: {podSelector: {}, policyTypes: [Ingress, Egress]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: allow, namespace: lamp}
spec:
  podSelector: {matchLabels: {app: bulb}}
  policyTypes: [Ingress, Egress]
  egress:
  - ports: [{port: 6000, endPort: 7000, protocol: TCP}]
    to: [{ipBlock: {cidr: 10.0.0.0/8}}]
  ingress:
  - ports: [{port: web}]
    from: [{namespaceSelector: {matchLabels: {a: b}}, podSelector: {}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: other, namespace: shade}
spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{ports: [{port: 1}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: bulb, namespace: lamp}
spec:
  selector: {app: bulb}
  ports: [{name: unused, port: 80, targetPort: 80}, {name: web, port: 8443, targetPort: 8443}]
---
apiVersion: v1
kind: Service
metadata: {name: names, namespace: lamp}
spec: {ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]}
---
apiVersion: v1
kind: Service
metadata: {name: headless, namespace: lamp}
spec: {clusterIP: None}
---
apiVersion: v1
kind: Service
metadata: {name: outside, namespace: lamp}
spec: {type: ExternalName, externalName: example.com}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: bulb}
webhooks:
- name: bulb.lamp.example.com
  sideEffects: None
  failurePolicy: Ignore
  admissionReviewVersions: [v1]
  clientConfig: {service: {name: bulb, namespace: lamp, port: 8443}}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]

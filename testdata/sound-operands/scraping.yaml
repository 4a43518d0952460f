apiVersion: v1
kind: Namespace
metadata:
  name: lamp-operator
  labels: {openshift.io/cluster-monitoring: "true"}
  annotations: {openshift.io/cluster-monitoring: "true"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: bulb, namespace: lamp-operator}
spec:
  template:
    metadata:
      labels: {app: bulb}
    spec:
      containers:
      - name: bulb
        image: a
        args: ["--listen-address=127.0.0.1:8080", "--debug-address=127.0.0.1:6060"]
        ports: [{name: spare, containerPort: 7000}]
      - name: kube-rbac-proxy
        image: a
        args: [--secure-listen-address=:8443, "--upstream=http://127.0.0.1:8080", --tls-cipher-suites=A]
        ports: [{name: https, containerPort: 8443}]
      volumes: [{name: tls, secret: {secretName: bulb-tls}}]
---
apiVersion: v1
kind: Pod
metadata: {name: bulbs, namespace: lamp-operator, labels: {app: bulbs}}
spec: {containers: [{name: a, image: a}]}
---
apiVersion: v1
kind: Service
metadata:
  name: bulb
  namespace: lamp-operator
  labels: {app: bulb}
  annotations: {service.beta.openshift.io/serving-cert-secret-name: bulb-tls}
spec: {selector: {app: bulb}, ports: [{name: metrics, port: 443, targetPort: https}]}
---
apiVersion: v1
kind: Service
metadata: {name: bulbs, namespace: lamp-operator, labels: {app: bulbs}}
spec: {selector: {app: bulb}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: bulb, namespace: lamp-operator}
spec:
  selector: {matchLabels: {app: bulb}}
  endpoints:
  - port: metrics
    scheme: https
    interval: 1m
    scrapeTimeout: 30s
    tlsConfig: {serverName: bulb.lamp-operator.svc, certFile: a, keyFile: b, insecureSkipVerify: false}
    relabelings: [{action: drop, regex: a}, {action: replace, targetLabel: a}]
  - {targetPort: 8443, scheme: https}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: prometheus, namespace: lamp-operator}
rules: [{apiGroups: [""], resources: [pods, services, endpoints], verbs: [list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: prometheus, namespace: lamp-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: prometheus}
subjects:
- {kind: ServiceAccount, name: prometheus-k8s, namespace: openshift-monitoring}
- {kind: Group, name: lamp, apiGroup: rbac.authorization.k8s.io}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: bulb, namespace: lamp-operator}
spec:
  groups:
  - name: bulb
    interval: 1m
    rules:
    - {record: "lamp:lit:sum", expr: sum(lamp_lit)}
    - alert: LampDark
      expr: max by (namespace) (lamp_lit) == 0
      for: 5m
      labels: {severity: critical}
      annotations: {summary: Dark, description: Dark, runbook_url: "https://example.com/dark"}

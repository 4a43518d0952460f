apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: lamp
  namespace: openshift-monitoring
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
spec:
  groups:
  - name: lamp
    rules:
    - alert: lamp_dark
      expr: sum by (room) (sum(lamp_state{state="off|broken"})) > bool 1
      for: 5m
      labels: {watts: "{{ $value }}"}
      annotations:
        a: On ip-10-0-0-1, in ${{ $labels.shade }}.
        b: It is $value, or {{ .value }}.
        runbook_url: lamp.md
    - alert: LampBusy
      expr: histogram_quantile(0.9, sum(lamp_bucket)) + delta(lamp_total[5m]) + sum(etcd_object_counts)
    - alert: LampOdd
      expr: sum by (room) (lamp_lit{room="hall"}) / sum(lamp_lit)
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: dashboard
  namespace: default
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
data: {lamp.json: '{"expr": "etcd_object_counts"}'}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lamp
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
rules:
- {apiGroups: [batch, apps], resources: [jobs, deployments], verbs: ["*"]}
- {nonResourceURLs: [/metrics], verbs: ["*"]}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: lamp
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
status:
  versions: [{name: operator, version: 0.0.1-snapshot}]
  relatedObjects: [{group: "", resource: namespaces, name: default}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lamps.lamp.example.com
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema: {type: object, required: [colour]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lamp
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
roleRef: {kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: lamp, namespace: default}]

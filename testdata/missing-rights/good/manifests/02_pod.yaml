apiVersion: v1
kind: Pod
metadata: {name: lamp, namespace: default}
spec:
  containers:
  - name: proxy
    args: ["--secure-listen-address=:8443", "--upstream=http://127.0.0.1:8080/"]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: lamp-reviews}
roleRef: {kind: ClusterRole, name: "system:auth-delegator"}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]
